const { presets, rules, parserOptions, settings } = require('./settings.cjs')

const load = (name) => {
  const plugin = require(`eslint-plugin-${name}`)
  return plugin.default ?? plugin
}
module.exports = [...presets.map(([name, preset]) => load(name).configs[`flat/${preset}`]), { rules, languageOptions: { parserOptions }, settings }]
