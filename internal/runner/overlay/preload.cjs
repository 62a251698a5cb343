// Serves the stand-ins that overlay.json names to whatever reads their files whole, as loaders and bundlers do.
const fs = require('fs')
const { syncBuiltinESMExports } = require('module')
const { join, resolve } = require('path')
const { fileURLToPath } = require('url')

const { writeFileSync } = fs
/** @type {Map<string, string>} */
const standIns = new Map()
for (const [file, standIn] of Object.entries(require(join(__dirname, 'overlay.json')).Replace)) {
  standIns.set(file, standIn)
  if (fs.existsSync(file)) standIns.set(fs.realpathSync(file), standIn)
}

/** @param {unknown} file a path, URL or descriptor */
function served(file) {
  const path = file?.protocol === 'file:' ? fileURLToPath(String(file)) : file
  const standIn = typeof path === 'string' && standIns.get(resolve(path))
  if (!standIn) return file
  writeFileSync(`${standIn}.served`, '')
  return standIn
}

for (const [owner, name] of [[fs, 'readFileSync'], [fs, 'readFile'], [fs.promises, 'readFile']]) {
  owner[name] = new Proxy(owner[name], { apply: (read, self, [file, ...rest]) => Reflect.apply(read, self, [served(file), ...rest]) })
}
syncBuiltinESMExports()
