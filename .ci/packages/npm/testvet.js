#!/usr/bin/env node
// Starts the program of the platform package that the package manager has chosen.
'use strict'
const { spawn } = require('node:child_process')
const { version, optionalDependencies } = require('./package.json')

const windows = process.platform === 'win32'

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`testvet: ${message}`)
  process.exit(2)
}

/** @returns {string} */
function findProgram() {
  const name = `@testvet/${process.platform}-${process.arch}`
  if (!(name in optionalDependencies)) {
    fail(`there is no package for ${process.platform} on ${process.arch}; use a release archive or \`go install\``)
  }
  try {
    return require.resolve(`${name}/testvet${windows ? '.exe' : ''}`)
  } catch {
    fail(`${name}@${version} is not installed; install again on this machine, with optional dependencies`)
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' })
child.on('error', (error) => fail(`${error.message}; install the package again`))
// testvet ends its runners when it is interrupted, so it gets the signal and this process waits.
// On Windows the console tells it directly, and kill would end it at once.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => windows || child.kill(signal))
}
child.on('exit', (code, signal) => {
  process.exitCode = code ?? 128 + require('node:os').constants.signals[signal]
})
