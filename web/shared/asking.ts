// Questions for the engine, which is in a worker for the app and in Python for a notebook.
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { AdviceRequest, Hazari, Settings } from "../engine/types.ts";

type Questions = Omit<Hazari, "offered"> & { offered(nothing: object): Hazari["offered"] };
/** What advice assumes beside the cards. */
export type Situation = Pick<AdviceRequest, "against" | "seat" | "totals"> & { rules: Settings };

type Name = keyof Questions;
export type Body<N extends Name> = Parameters<Questions[N]>[0];
export type Answer<N extends Name> = ReturnType<Questions[N]>;
/** It has neither field while the answer is on its way. */
export type Reply<Value> = { answer?: Value; error?: string };
export type Send = (name: string, body: unknown) => Promise<Reply<unknown>>;

const MOST_KEPT = 200; // answers

/** Asks one question at a time, so that those which nobody waits for any more can be dropped. */
export class Asker {
  private readonly kept = new Map<string, Reply<unknown>>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly send: Send) {}

  known<N extends Name>(name: N, body: Body<N>): Reply<Answer<N>> | undefined {
    return this.kept.get(JSON.stringify([name, body])) as Reply<Answer<N>> | undefined;
  }

  reply<N extends Name>(name: N, body: Body<N>, isWanted = () => true): Promise<Reply<Answer<N>>> {
    const known = this.known(name, body);
    if (known) return Promise.resolve(known);
    const reply = this.last.then(
      () => this.known(name, body) ?? (isWanted() ? this.fetch(name, body) : {}),
    );
    this.last = reply;
    return reply as Promise<Reply<Answer<N>>>;
  }

  /** The answer itself. A refusal is thrown. */
  async ask<N extends Name>(name: N, body: Body<N>): Promise<Answer<N>> {
    const { answer, error } = await this.reply(name, body);
    if (answer === undefined) throw new Error(error);
    return answer;
  }

  private async fetch(name: Name, body: unknown): Promise<Reply<unknown>> {
    const reply = await this.send(name, body);
    if (reply.error === undefined) this.kept.set(JSON.stringify([name, body]), reply);
    for (const oldest of [...this.kept.keys()].slice(0, -MOST_KEPT)) this.kept.delete(oldest);
    return reply;
  }
}

export const Asking = createContext(new Asker(async () => ({ error: "there is no engine" })));

/** The reply to this very question, and never to an earlier one. A null body asks nothing. */
export function useReply<N extends Name>(name: N, body: Body<N> | null): Reply<Answer<N>> {
  const asker = useContext(Asking);
  const key = JSON.stringify([name, body]);
  const [latest, setLatest] = useState<{ key: string; reply: Reply<Answer<N>> }>();
  useLayoutEffect(() => {
    if (body === null) return;
    let isWanted = true;
    asker.reply(name, body, () => isWanted).then((reply) => isWanted && setLatest({ key, reply }));
    return () => {
      isWanted = false;
    };
  }, [key]);
  if (body === null) return {};
  return asker.known(name, body) ?? (latest?.key === key ? latest.reply : {});
}
