// Drives an unpacked .vsix, and so the real client library, on a project: drive.js EXTENSION PROJECT.
const assert = require('node:assert/strict')
const fs = require('node:fs')
const Module = require('node:module')
const path = require('node:path')
const { editor, vscode } = require('./editor')

const [folder, project] = process.argv.slice(2)
const load = Module._load
Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest))

const nextDiagnostics = () => new Promise((resolve) => editor.published.event(resolve))
const { token } = new vscode.CancellationTokenSource()

async function main() {
  let text = fs.readFileSync(path.join(project, 'kettle.test.ts'), 'utf8')
  const document = { uri: vscode.Uri.file(path.join(project, 'a (new) thé.test.ts')), languageId: 'typescript', version: 1, getText: () => text }
  vscode.workspace.workspaceFolders = [{ uri: vscode.Uri.file(project), name: 'project', index: 0 }]
  vscode.workspace.textDocuments.push(document)
  const extension = require(path.resolve(folder))

  let published = nextDiagnostics()
  await extension.activate({ subscriptions: [] })
  assert.deepEqual(editor.errors, [])
  let { uri, diagnostics } = await published
  assert.equal(uri.toString(), document.uri.toString())
  assert.deepEqual(diagnostics.map((d) => [d.code, d.range.start.line, d.severity]), [['flaky/fixed-wait', 6, vscode.DiagnosticSeverity.Warning]])

  const hover = await editor.providers.hover.provideHover(document, diagnostics[0].range.start, token)
  assert.match(hover.contents.value, /## Why/)

  published = nextDiagnostics()
  text = text.replace('expect(kettle.hot)', 'expect(kettle.whistle()).resolves')
  document.version++
  editor.changed.fire({ document, contentChanges: [{ text }] })
  const floating = (await published).diagnostics.find((d) => d.code === 'vitest/valid-expect')
  const actions = await editor.providers.actions.provideCodeActions(document, floating.range, { diagnostics: [floating] }, token)
  const [[, [edit]]] = actions[0].edit
  const line = text.split('\n')[edit.range.start.line]
  assert.equal(actions[0].kind.value, 'quickfix')
  assert.match(line.slice(0, edit.range.start.character) + edit.newText + line.slice(edit.range.end.character), /^ {2}await expect\(kettle/)

  editor.settings.path = path.join(project, 'no such program')
  await editor.commands['testvet.restart']()
  assert.match(editor.errors.at(-1), /Cannot start .*no such program/)

  editor.settings.path = ''
  published = nextDiagnostics()
  await editor.commands['testvet.restart']()
  assert.equal((await published).diagnostics.length, 2)
  await extension.deactivate()
}

// A promise that nothing settles would otherwise end the process quietly, or hang it.
process.exitCode = 1
setTimeout(() => assert.fail('the server did not answer'), 120_000).unref()
main().then(() => { process.exitCode = 0 })
