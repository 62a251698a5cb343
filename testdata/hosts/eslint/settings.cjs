// What both forms of the config share. WITHOUT_PLUGINS stands for the guide's edit of it.
const plugins = process.env.WITHOUT_PLUGINS ? [] : ['testing-library', 'jest-dom', 'jest']
const own = {
  'testing-library/no-node-access': ['error', { allowContainerFirstChild: true }],
  'jest/expect-expect': ['warn', { assertFunctionNames: ['expect', 'verify*'] }],
  'jest/no-alias-methods': 'error',
}
module.exports = {
  plugins,
  presets: plugins.map((name) => [name, name === 'testing-library' ? 'react' : 'recommended']),
  rules: { 'no-console': 'error', 'no-var': 'error', ...(plugins.length > 0 && own) },
  parserOptions: { ecmaVersion: 2022, sourceType: 'module', ecmaFeatures: { jsx: true } },
  settings: { jest: { version: 30 } },
}
