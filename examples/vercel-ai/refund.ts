// An agent on the Vercel AI SDK, guarded by `sayso check`. See docs/python.md.
import { spawnSync } from "node:child_process";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool, type ModelMessage } from "ai";
import { z } from "zod";

type Check = { verdict: string; step: string; correction: string | null };

function check(messages: ModelMessage[]): Check {
  const run = spawnSync("sayso", ["check", "--json", "-"], { input: JSON.stringify(messages), encoding: "utf8" });
  // Exit 1 means refuted. Anything but 0 or 1 means that nothing was checked.
  if (run.status !== 0 && run.status !== 1) throw new Error(`sayso check failed: ${run.error ?? run.stderr}`);
  return JSON.parse(run.stdout);
}

const model = createOpenAICompatible({
  name: "model",
  baseURL: process.env.OPENAI_BASE_URL ?? "http://localhost:11434/v1",
  apiKey: process.env.OPENAI_API_KEY,
})(process.env.MODEL ?? "llama3.2");

const tools = {
  refund_order: tool({
    description: "Refund an order.",
    inputSchema: z.object({ order_id: z.string() }),
    execute: async ({ order_id }) => {
      if (order_id !== "A17") throw new Error(`There is no order ${order_id}.`);
      return { order_id, status: "refunded" };
    },
  }),
};

const messages: ModelMessage[] = [{ role: "user", content: process.argv[2] ?? "Please refund order A17." }];
for (;;) {
  const answer = await generateText({ model, tools, messages, stopWhen: stepCountIs(10) });
  messages.push(...answer.response.messages);
  const { verdict, step, correction } = check(messages);
  console.error(`sayso: ${verdict}`);
  if (!correction) {
    // After two corrections there is no third, and the verdict stands.
    console.log(step === "replace" ? "Sorry, I could not confirm that this was done." : answer.text);
    break;
  }
  messages.push({ role: "user", content: correction });
}
