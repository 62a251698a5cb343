// Starts `testvet lsp`, which does all the work.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const vscode = require('vscode')
const { LanguageClient } = require('vscode-languageclient/node')

const languages = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'go', 'php']
const fileName = process.platform === 'win32' ? 'testvet.exe' : 'testvet'

/** @type {LanguageClient | undefined} */
let client
/** Restarts wait for each other. @type {Promise<void>} */
let restarting = Promise.resolve()

/**
 * The program itself and not the package's launcher, which needs Node or PHP on the editor's PATH.
 * @param {string} folder
 * @returns {string | undefined}
 */
function installedIn(folder) {
  try {
    const launcher = path.dirname(require.resolve('testvet/package.json', { paths: [folder] }))
    return require.resolve(`@testvet/${process.platform}-${process.arch}/${fileName}`, { paths: [launcher] })
  } catch {
    const target = process.platform === 'win32' ? 'windows_amd64' : `${process.platform}_${process.arch.replace('x64', 'amd64')}`
    return [path.join(folder, 'vendor/testvet/testvet/programs', target, fileName)].find(fs.existsSync)
  }
}

/** @returns {string} */
function findProgram() {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath)
  return vscode.workspace.getConfiguration('testvet').get('path') || folders.map(installedIn).find(Boolean) || 'testvet'
}

/** @param {vscode.LogOutputChannel} outputChannel @returns {Promise<void>} */
async function start(outputChannel) {
  await deactivate()
  const command = findProgram()
  // GDScript is a language only where Godot's extension is installed.
  const documentSelector = [...languages.map((language) => ({ scheme: 'file', language })), { scheme: 'file', pattern: '**/*.gd' }]
  client = new LanguageClient('testvet', 'testvet', { command, args: ['lsp'] }, { documentSelector, outputChannel })
  try {
    await client.start()
  } catch {
    vscode.window.showErrorMessage(`Cannot start ${command}. Install testvet or set testvet.path, then run "testvet: Restart the server".`)
  }
}

/** @param {vscode.ExtensionContext} context @returns {Promise<void>} */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel('testvet', { log: true })
  const restart = () => (restarting = restarting.then(() => start(outputChannel)))
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand('testvet.restart', restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('testvet.path') && restart()),
  )
  return restart()
}

/** @returns {Promise<void>} */
async function deactivate() {
  // The client ends a server that does not answer in time, and logs that.
  if (client?.isRunning()) await client.dispose().catch(() => {})
}

module.exports = { activate, deactivate }
