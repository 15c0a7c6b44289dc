// Getting things out of the app: text for a chat, and files.
import { useState } from "preact/hooks";
import { Button } from "../shared/controls.tsx";
import { catalogue } from "../shared/language.ts";

const say = catalogue({
  copied: ["Copied. Paste it into a chat.", "কপি হয়েছে। চ্যাটে পেস্ট করুন।"],
  copy: ["Copy this text.", "লেখাটি কপি করুন।"],
});

/** Browsers lend no share sheet or clipboard to some pages, so the text is shown as well. */
export function Share({ label, text }: { label: string; text: string }) {
  const [shared, setShared] = useState({ text: "", isCopied: false });
  const share = async () => {
    setShared({ text, isCopied: false });
    try {
      if (navigator.share) return await navigator.share({ text });
      await navigator.clipboard.writeText(text);
      setShared({ text, isCopied: true });
    } catch {
      // The person closed the sheet, or the browser refused. Either way the text is on the screen.
    }
  };
  return (
    <>
      <Button icon="share" onClick={share}>
        {label}
      </Button>
      {shared.text === text && (
        <label class="field shared">
          <span role="status">{say(shared.isCopied ? "copied" : "copy")}</span>
          <textarea
            readOnly
            rows={Math.min(text.split("\n").length + 2, 10)}
            value={text}
            onFocus={(event) => event.currentTarget.select()}
          />
        </label>
      )}
    </>
  );
}

/** The file is named for the local day of `time`, as in `hazari-match-2026-03-01.json`. */
export function saveFile(stem: string, time: string, ending: "json" | "csv", text: string): void {
  const link = document.createElement("a");
  const type = ending === "csv" ? "text/csv" : "application/json";
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = `hazari-${stem}-${new Date(time).toLocaleDateString("sv")}.${ending}`;
  link.click();
}
