// As much of VS Code's API as its language client needs for the features of testvet's server.
const { URI } = require('vscode-uri')

class Disposable {
  constructor(dispose = () => {}) { this.dispose = dispose }
  static from(...all) { return new Disposable(() => all.forEach((one) => one.dispose())) }
}

class EventEmitter {
  listeners = new Set()
  event = (listener, self) => {
    const bound = listener.bind(self)
    this.listeners.add(bound)
    return new Disposable(() => this.listeners.delete(bound))
  }
  fire(value) { this.listeners.forEach((listener) => listener(value)) }
  dispose() {}
}

/** A class whose constructor stores its arguments under these names. */
const record = (...names) => class {
  constructor(...values) { names.forEach((name, i) => { this[name] = values[i] }) }
}
const Position = record('line', 'character')
const kind = (value) => ({ value, append: (part) => kind(value ? `${value}.${part}` : part) })

/** What the check sees and sets. */
const editor = { providers: {}, commands: {}, settings: {}, errors: [], changed: new EventEmitter(), published: new EventEmitter() }

const provide = (name) => (_, provider) => {
  editor.providers[name] = provider
  return new Disposable()
}
/** Adds the events that never fire here. */
const withEvents = (object) => new Proxy(object, { get: (target, name) => target[name] ?? (/^on[A-Z]/.test(name) ? new EventEmitter().event : undefined) })
const ignore = () => {}

const api = {
  version: '1.106.0',
  Uri: URI,
  Disposable,
  EventEmitter,
  CancellationTokenSource: class {
    token = { isCancellationRequested: false, onCancellationRequested: new EventEmitter().event }
    cancel() { this.token.isCancellationRequested = true }
    dispose() {}
  },
  Position,
  Range: class {
    constructor(line, character, endLine, endCharacter) { Object.assign(this, { start: new Position(line, character), end: new Position(endLine, endCharacter) }) }
  },
  Diagnostic: record('range', 'message', 'severity'),
  CodeAction: record('title', 'kind'),
  Hover: record('contents', 'range'),
  MarkdownString: record('value'),
  WorkspaceEdit: Map,
  TextEdit: record('range', 'newText'),
  DiagnosticSeverity: { Error: 0, Warning: 1, Information: 2, Hint: 3 },
  CodeActionTriggerKind: { Invoke: 1, Automatic: 2 },
  LogLevel: { Trace: 1, Info: 3 },
  CodeActionKind: { Empty: kind(''), QuickFix: kind('quickfix'), Source: kind('source') },
  env: { appName: 'stand-in', language: 'en' },
  commands: { registerCommand: (name, run) => { editor.commands[name] = run; return new Disposable() } },
  languages: {
    match: (selector, document) => selector.some((filter) => filter.language === document.languageId) ? 10 : 0,
    createDiagnosticCollection: () => ({ set: (uri, diagnostics) => editor.published.fire({ uri, diagnostics }), delete: ignore, dispose: ignore }),
    registerCodeActionsProvider: provide('actions'),
    registerHoverProvider: provide('hover'),
  },
  window: withEvents({
    visibleTextEditors: [],
    tabGroups: withEvents({ all: [] }),
    createOutputChannel: () => withEvents({ logLevel: 3, error: console.error, warn: console.error, info: ignore, debug: ignore, trace: ignore, show: ignore }),
    showErrorMessage: async (message) => { editor.errors.push(message) },
  }),
  workspace: withEvents({
    textDocuments: [],
    notebookDocuments: [],
    getConfiguration: () => ({ get: (name, otherwise) => editor.settings[name] ?? otherwise }),
    onDidChangeTextDocument: editor.changed.event,
  }),
}

// The client extends these, for features that the server does not have.
for (const name of 'CallHierarchyItem CancellationError CodeLens CompletionItem DocumentLink InlayHint SymbolInformation TypeHierarchyItem'.split(' ')) {
  api[name] = class {}
}

module.exports = { editor, vscode: api }
