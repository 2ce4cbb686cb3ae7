// sayso's guard for pi. It passes each event to `sayso hook pi` and applies the reply.
// `sayso install` writes this file and `sayso uninstall` removes it.
__SAYSO_RUN_HOOK__
const textOf = (content) =>
  typeof content === "string" ? content : content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n")

const note = (content, display) => ({ customType: "sayso", content, display })

export default function (pi) {
  let answer = "" // as the model gave it, even if it was then replaced

  // This never throws: an exception in a handler would deny the call.
  const ask = async (event, context, timeout, fields) => {
    const session = context.sessionManager
    const known = { session_id: session.getSessionId(), transcript_path: session.getSessionFile(), cwd: context.cwd }
    const lost = (error) =>
      event.type === "agent_before_settle" ? { notice: `[sayso] Nothing was checked: ${error.message}` } : {}
    const reply = await runHook({ hook_event_name: event.type, ...known, ...fields }, timeout).then(JSON.parse).catch(lost)
    // Writing to the terminal would garble the full-screen interface.
    if (reply.notice && context.hasUI) context.ui.notify(reply.notice, "warning")
    else if (reply.notice) process.stderr.write(`${reply.notice}\n`)
    return reply
  }

  const callOf = (event) => ({ tool_use_id: event.toolCallId, tool_name: event.toolName, tool_input: event.input })

  pi.on("before_agent_start", async (event, context) => {
    answer = ""
    const { briefing } = await ask(event, context, TURN_TIMEOUT_MS, { prompt: event.prompt })
    if (briefing) return { message: note(briefing, false) }
  })

  pi.on("tool_call", async (event, context) => {
    answer = ""
    const { denial } = await ask(event, context, TOOL_TIMEOUT_MS, callOf(event))
    if (denial) return { block: true, reason: denial }
  })

  pi.on("tool_result", async (event, context) => {
    const result = { output: textOf(event.content), is_error: event.isError }
    await ask(event, context, TOOL_TIMEOUT_MS, { ...callOf(event), ...result })
  })

  pi.on("message_end", async (event, context) => {
    const { message } = event
    if (message.role !== "assistant" || !["stop", "length"].includes(message.stopReason)) return
    answer = textOf(message.content)
    const { replacement } = await ask(event, context, TURN_TIMEOUT_MS, { last_assistant_message: answer })
    if (replacement) return { message: { ...message, content: [{ type: "text", text: replacement }] } }
  })

  pi.on("agent_before_settle", async (event, context) => {
    if (event.outcome !== "completed") return
    const { correction } = await ask(event, context, TURN_TIMEOUT_MS, { last_assistant_message: answer })
    if (correction) return { entries: [...event.entries, { type: "custom_message", ...note(correction, true) }], continue: true }
  })
}
