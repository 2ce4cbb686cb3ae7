// sayso's guard for OpenCode. It passes each callback to `sayso hook opencode` and applies the reply.
// `sayso install` writes this file and `sayso uninstall` removes it.
__SAYSO_RUN_HOOK__
export const Sayso = async ({ client, directory }) => {
  // The user's copy of this plugin and a project's are called in turn with the same object. One of a group may act.
  const answered = (globalThis[Symbol.for(GROUP)] ??= new WeakSet())
  // A subagent has a session of its own, but works under the contract of the session that it came from.
  const tops = new Map()
  const topOf = async (id) => {
    if (!tops.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID
      tops.set(id, parent ? await topOf(parent) : id)
    }
    return tops.get(id)
  }

  const ask = async (name, timeout, fields) => {
    if (answered.has(fields.input)) return {}
    const top = await topOf(fields.input.sessionID).catch(() => undefined)
    const parent = top === fields.input.sessionID ? undefined : top
    const reply = JSON.parse(await runHook({ hook_event_name: name, cwd: directory, parent, ...fields }, timeout))
    answered.add(fields.input)
    return reply
  }

  const tell = async (message) => {
    if (!message) return
    // Writing to the terminal would garble the full-screen interface, and `opencode run` shows no toast.
    if (process.argv.includes("run")) process.stderr.write(`${message}\n`)
    else await client.tui.showToast({ body: { message, variant: "warning", duration: 20_000 } })
  }

  // What to tell when a session falls idle. Only then is it known which piece of text was the answer.
  const closingLines = new Map()
  const closeTurn = ({ type, properties }) => {
    if (type !== "session.idle" && properties?.status?.type !== "idle") return
    const line = closingLines.get(properties.sessionID)
    closingLines.delete(properties.sessionID)
    return tell(line)
  }

  const checkAnswer = async (input, output) => {
    const path = { id: input.sessionID }
    const messages = (await client.session.messages({ path })).data
    const fields = { input, messages, last_assistant_message: output.text }
    const reply = await ask("experimental.text.complete", TURN_TIMEOUT_MS, fields)
    closingLines.set(input.sessionID, reply.atEnd)
    if (reply.text) output.text = reply.text
    if (reply.decision === "block") {
      // This callback is awaited, so the loop finds the queued message and goes on, under `opencode run` too.
      const { agent, model } = messages.findLast((message) => message.info.role === "user").info
      const parts = [{ type: "text", text: reply.reason }]
      await client.session.prompt({ path, body: { agent, model, noReply: true, parts } })
    }
    await tell(reply.systemMessage)
  }

  // An exception in a callback would deny the tool or end the run.
  const quietly = (work) => work.then(() => {}, () => {})
  const forward = (name, timeout, apply) => async (input, output) => {
    closingLines.delete(input.sessionID)
    const reply = await ask(name, timeout, { input, output }).catch(() => ({}))
    await quietly(tell(reply.systemMessage))
    apply?.(reply, output)
  }

  const brief = (reply, { parts }) => {
    const text = reply.hookSpecificOutput?.additionalContext
    if (!text) return
    const { id, sessionID, messageID } = parts.at(-1)
    parts.push({ id: `${id}s`, sessionID, messageID, type: "text", text, synthetic: true })
  }

  const deny = (reply) => {
    if (reply.decision === "block") throw new Error(reply.reason)
  }

  return {
    event: async ({ event }) => quietly(Promise.resolve(closeTurn(event))),
    "chat.message": forward("chat.message", TURN_TIMEOUT_MS, brief),
    "tool.execute.before": forward("tool.execute.before", TOOL_TIMEOUT_MS, deny),
    "tool.execute.after": forward("tool.execute.after", TOOL_TIMEOUT_MS),
    "experimental.text.complete": (input, output) =>
      quietly(checkAnswer(input, output).catch((error) => tell(`[sayso] Nothing was checked: ${error.message}`))),
  }
}
