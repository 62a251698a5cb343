// Notes the ports and paths that other test files may use too, and stands still while one of them runs.
'use strict'

const { existsSync, writeFileSync } = require('node:fs')
const net = require('node:net')
const path = require('node:path')
const { block, conditions, elapsed, pathOf, place, probe, trace, wrap } = require('./core.cjs')

const held = conditions.get('hold')
let wroteHeld = false

/** Stands still until testvet has run the other file, which it says by removing the gate. */
function hold() {
  conditions.delete('hold')
  writeFileSync(held.amount, '')
  for (const start = elapsed(); existsSync(held.amount) && elapsed() - start < 120_000; ) block(10)
}

wrap(net.Server.prototype, 'listen', (call, [first], server) => {
  const port = String(Number(first?.port ?? first) || 0)
  if (place() || probe.test.name) {
    trace('port', port)
    if (held?.places[0] === port) server.prependOnceListener('listening', () => conditions.has('hold') && hold())
  }
  return call()
})

/** @type {(file: unknown, writes: boolean) => void} */
function usePath(file, writes) {
  if (typeof file !== 'string' && file?.protocol !== 'file:') return
  const absolute = path.resolve(pathOf(String(file)))
  if (writes) trace('path', absolute)
  if (conditions.has('hold') && (absolute + path.sep).startsWith(held.places[0] + path.sep)) {
    if (wroteHeld) hold()
    wroteHeld ||= writes
  }
}

/** @type {(name: string, args: any[]) => void} */
function usePaths(name, [first, second]) {
  const opensToWrite = name === 'open' && /[wa+]/.test(typeof second === 'string' ? second : '')
  usePath(first, opensToWrite || /^(appendFile|createWriteStream|mkdir|rename|rm|rmdir|truncate|unlink|writeFile)$/.test(name))
  if (/^(copyFile|cp|rename|symlink)$/.test(name)) usePath(second, true)
}

module.exports = { usePaths }
