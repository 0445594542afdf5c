// reflectd's mod. It asks the daemon through the hook program, and shows what it is told.
// Where it does not load or gets no answer, the plugin's hooks and Ctrl-G do the same work.

import type { EngineInterface as Engine, Register } from "claude-code";

type Delivery = { id: string; text: string; line: string; replaces: string[]; otherwise: string };
type Sight = {
  bell: string;
  rung: string;
  pauseMs: number;
  emptyForMs: number;
  status: string;
  delivery: Delivery | null;
};
type Answer = { lines: string[]; giveBack: string };

const COMMANDS = ["reflectd:keep", "reflectd:seed", "reflectd:enhance"];
const RETRY_MS = 61_000;
const RESTART_MS = 2000;
const GAVE_UP_MS = 2500;
const UNANSWERED = "the daemon did not answer, and may yet do that; run `reflectd doctor`. " +
  "The up arrow has what you typed.";
const STASH_REPLACED = "Claude Code has one stash. If this replaced your draft, here it is:";

let isAttended = false;
let isShellMode = false;
let sight: Sight | undefined;
let retryAt = 0;
/** Named at each look until the daemon has answered, so that nothing lands twice. */
let landed: string[] = [];
/** Since when the box has been free for the delivery. Undefined while it is not. */
let freeSince: number | undefined = 0;
/** No call tells a stashed draft from a cleared one, and a second stash replaces the first. */
let lastDraft = "";
let covered: { draft: string; by: string } | undefined;

async function ask<Reply>(
  $: Engine,
  payload: object,
  login: Record<string, string> = {},
): Promise<Reply | undefined> {
  try {
    const stdin = JSON.stringify({
      session_id: await $.session.id(),
      cwd: await $.session.cwd(),
      ...payload,
    });
    const env = { ...await $.process.hookEnv(), ...login };
    const { stdout } = await $.process.run([`${$.plugin.root}/hook`], { stdin, env });
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

async function look($: Engine) {
  const wasAnswered = sight !== undefined;
  sight = await ask<Sight>($, { hook_event_name: "ReflectdLook", landed });
  retryAt = Date.now() + (wasAnswered && !sight ? RESTART_MS : RETRY_MS);
  if (sight) landed = [];
  if (!sight?.delivery) freeSince = 0;
  $.ui.status(sight?.status || undefined);
}

async function hasNews($: Engine) {
  const rung = sight && await $.fs.read(sight.bell).catch(() => undefined);
  return rung === undefined ? Date.now() >= retryAt : rung !== sight?.rung;
}

/** How the box can take a text now, if it can. In shell mode, Enter would run it. */
async function wayIn($: Engine, replaces: string[]) {
  const draft = (await $.prompt.read()).text.trim();
  if (isShellMode) return undefined;
  lastDraft = draft || lastDraft;
  if (!draft) return "append";
  return replaces.includes(draft) ? "replace" : undefined;
}

async function putIn($: Engine, text: string, replaces: string[] = []) {
  const mode = await wayIn($, replaces);
  return mode !== undefined && (await $.prompt.fill({ text, mode })).isFilled;
}

async function deliver($: Engine, { delivery, emptyForMs, status }: Sight) {
  if (!delivery) {
    if (status) await wayIn($, []);
    return;
  }
  if (delivery.text) {
    const way = await wayIn($, delivery.replaces);
    freeSince = way ? freeSince ?? Date.now() : undefined;
    if (freeSince === undefined || Date.now() - freeSince < emptyForMs) return;
    if (await hasNews($)) return; // the menu may have been open meanwhile
    freeSince = undefined;
    if (!await putIn($, delivery.text, delivery.replaces)) return;
    if (way === "append" && delivery.otherwise) $.ui.log(delivery.otherwise);
    covered = { draft: lastDraft, by: delivery.text };
    lastDraft = "";
  }
  landed.push(delivery.id);
  if (delivery.line) $.ui.log(delivery.line);
  await look($);
}

async function watch($: Engine) {
  try {
    if (await hasNews($)) await look($);
    if (sight) await deliver($, sight);
  } finally {
    $.clock.after(sight?.pauseMs ?? 1000, () => void watch($));
  }
}

/** The client keeps this token from hooks, and an enhancer has to pay as its session does. */
async function loginFor($: Engine, command: string): Promise<Record<string, string>> {
  if (command !== "reflectd:enhance") return {};
  const token = await $.env.get("CLAUDE_CODE_OAUTH_TOKEN");
  return token ? { CLAUDE_CODE_OAUTH_TOKEN: token } : {};
}

export const register: Register = (on) => {
  on("session.start", ($, event, next) => {
    isAttended = event.isInteractive;
    if (isAttended) void watch($);
    return next(event);
  });

  on("ui.render", { component: "PromptHint" }, (_, event, next) => {
    isShellMode = event.props.isShellMode === true;
    return next(event);
  });

  on("prompt.change", { origin: { kind: "engine" } }, ($, event, next) => {
    if (covered?.draft && event.text === covered.by) { // the result has come back from the stash
      for (const line of [STASH_REPLACED, ...covered.draft.split("\n")]) $.ui.log(line);
      covered = undefined;
    }
    return next(event);
  });

  on("command.run", { command: COMMANDS }, async ($, event, next) => {
    if (!isAttended) return next(event);
    const payload = {
      hook_event_name: "UserPromptExpansion",
      command_name: event.command,
      command_args: event.args,
      by_mod: true,
    };
    const asked = Date.now();
    let answer = await ask<Answer>($, payload, await loginFor($, event.command));
    if (!answer?.lines) {
      if (Date.now() - asked < GAVE_UP_MS) return next(event);
      answer = { lines: [UNANSWERED], giveBack: "" }; // the hook would have it done twice
    }
    // As the command's own output, the line would take the typed text to the model with it.
    for (const line of answer.lines) $.ui.log(line);
    if (answer.giveBack && !await putIn($, answer.giveBack)) $.ui.log(answer.giveBack);
    if (!sight) retryAt = 0;
    return {};
  });
};
