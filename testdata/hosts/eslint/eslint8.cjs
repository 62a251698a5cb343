const { plugins, presets, rules, parserOptions, settings } = require('./settings.cjs')

module.exports = { root: true, plugins, extends: presets.map(([name, preset]) => `plugin:${name}/${preset}`), rules, parserOptions, settings }
