// Lets a test file note what it reaches, and finds the work that runs on real time.
const { createHook } = require('async_hooks')
const { appendFileSync } = require('fs')
const { relative } = require('path')

const noted = new Set()

/** @param {string} id @param {string} text */
function note(id, text) {
  const line = `${id}\t${text}\n`
  if (!noted.has(line)) appendFileSync('LOG', line)
  noted.add(line)
}

const timers = /^(Timeout|Immediate)$/
const io = /^(FS|FILEHANDLE|DIRHANDLE|STATWATCHER|TCP|UDP|PIPECONNECT|PIPESERVER|PROCESS|WORKER|MESSAGEPORT|GETADDR|GETNAME|QUERY|HTTP|TLS|ZLIB|(?!RANDOM)\w+REQUEST$)/
const runners = /node_modules[\\/](@?vite(st)?|vite-node|tinypool|@?jest|jest-[\w-]+|@sinonjs|scheduler|react|react-dom|playwright(-core)?)[\\/](?!.*node_modules)/
const passedThrough = /^node:|node_modules[\\/](jsdom|happy-dom|graceful-fs|jest-mock|@vitest[\\/]spy|tinyspy)[\\/]/

/** @returns {string} the file whose code is starting something, or '' if that is the runner or Node itself */
function starter() {
  const { prepareStackTrace, stackTraceLimit } = Error
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 40 })
  const files = Array.from(new Error().stack, (frame) => frame.getFileName?.() ?? '')
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  const file = files.find((name) => name && !name.startsWith(__dirname) && !passedThrough.test(name))
  return file && !runners.test(file) ? relative(process.cwd(), file.replace(/^file:\/\//, '')) : ''
}

const endlessReadings = 2_000_000

let testFile = ''
let isFaking = () => false
/** @type {Map<number, {what: string, resource: {_destroyed?: boolean}}>} */
const unfinished = new Map()
/** @type {string[]} what was under way when the test began, or has been started since */
let recent = []

createHook({
  init(id, type, _, resource) {
    const file = type !== 'PROMISE' && (timers.test(type) || io.test(type)) && starter()
    if (!file) return
    const what = timers.test(type) ? `a real timer that ${file} starts` : `I/O that ${file} starts`
    // I/O that began under fake timers is that of one test, which has answered for it.
    if (timers.test(type) || !isFaking()) unfinished.set(id, { what, resource })
    if (recent.length < 1) recent.push(what)
    if (testFile && io.test(type)) note(testFile, `outside ${what}`)
  },
  destroy: (id) => unfinished.delete(id),
}).enable()

/** @param {() => Promise<void>} check */
const holds = (check) => check().then(() => true, () => false)

process.testvet = {
  note,
  /** @param {string} file */
  enter(file) {
    testFile = file
  },
  /** @param {() => boolean} faking whether the test file's timers are fake */
  begin(faking) {
    isFaking = () => {
      try {
        return faking()
      } catch {
        return false // its environment has been torn down
      }
    }
    recent = [...unfinished.values()].filter(({ resource }) => !resource._destroyed).map(({ what }) => what)
  },
  /**
   * Ends a loop that waits for a fake clock, which would never move.
   * @param {string} id @param {{now: number} | undefined} clock
   */
  guard(id, clock) {
    let [now, readings] = [clock?.now, 0]
    const get = () => {
      if (++readings < endlessReadings) return now
      readings = 0
      note(id, 'outside a loop that waits for the clock to move')
      throw new Error('a loop waits for the stopped clock to move')
    }
    if (clock) Object.defineProperty(clock, 'now', { configurable: true, get, set: (time) => ([now, readings] = [time, 0]) })
  },
  /**
   * @param {string} id
   * @param {{getTimerCount(): number}} mocker
   * @param {() => Promise<unknown>} advance
   * @param {(() => Promise<void>)[]} checks those after the wait
   */
  async pass(id, mocker, advance, checks) {
    let held = checks.length === 0
    for (const check of checks) held ||= await holds(check)
    note(id, held ? 'held' : 'pending')
    await advance()
    if (mocker.getTimerCount() > 0) note(id, 'running')
    if (recent.length > 0) note(id.split('.')[0], `outside ${recent[0]}`)
  },
  /** @param {string} id @param {() => Promise<void>} check */
  async before(id, check) {
    note(id, (await holds(check)) ? 'held' : 'pending')
  },
  /** @param {string} id @param {() => Promise<void>} check */
  async after(id, check) {
    if ((await holds(check)) !== (await holds(check))) note(id, 'unsteady')
  },
}
