import { spawn } from "node:child_process"

const COMMAND = __SAYSO_COMMAND__
const { TURN_TIMEOUT_MS, TOOL_TIMEOUT_MS, GROUP } = __SAYSO_OPTIONS__

const runHook = (payload, timeout) =>
  new Promise((resolve, reject) => {
    const child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ["pipe", "pipe", "ignore"] })
    const chunks = []
    const timer = setTimeout(() => {
      child.kill("SIGKILL")
      reject(new Error("the hook did not answer in time"))
    }, timeout)
    const settle = (finish, value) => {
      clearTimeout(timer)
      finish(value)
    }
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.on("error", (error) => settle(reject, error))
    child.on("close", (code) =>
      code === 0
        ? settle(resolve, Buffer.concat(chunks).toString())
        : settle(reject, new Error(`the hook ended with exit code ${code}`)),
    )
    child.stdin.on("error", () => {}) // a hook that ends early is reported by its exit code
    child.stdin.end(JSON.stringify(payload))
  })
