// Loaded with --require: tells which files Mocha would load, and ends the process before it does.
const { writeFileSync } = require('fs')
const { join, resolve } = require('path')

const loaded = require(require.resolve('mocha', { paths: [process.cwd()] }))
const Mocha = loaded.Mocha ?? loaded.default ?? loaded

/** @this {{files: string[]}} */
function tell() {
  writeFileSync(join(__dirname, 'list.json'), JSON.stringify(this.files.map((file) => resolve(file))))
  process.exit(0)
}

Mocha.prototype.loadFilesAsync = Mocha.prototype.run = tell
