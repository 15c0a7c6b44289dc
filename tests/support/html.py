"""A notebook view as a reader gets it with every style taken away."""

from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree


class Seen(HTMLParser):
    """`text`, table `rows`, the `tags` used, and the texts of the `charts`. Tags must nest."""

    def __init__(self, shown):
        super().__init__()
        self.text, self.rows, self.charts, self.tags, self._open = "", [], [], set(), []
        self.feed(shown._repr_html_().replace("\ufe0e", ""))
        assert self._open == []

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            svg = ElementTree.fromstring(b64decode(dict(attributes)["src"].partition(",")[2]))
            self.charts.append([text.strip() for text in svg.itertext()])
            return
        self._open.append(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.text += data
        if "tr" in self._open:
            self.rows[-1][-1] += data
