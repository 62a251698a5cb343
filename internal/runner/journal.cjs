// A reporter for Vitest and Jest that notes each test file as it ends, in the shape of Jest's JSON.
const { appendFileSync } = require('node:fs')
const { join } = require('node:path')

/**
 * @param {string} name the file's path
 * @param {string} message why the file as a whole failed, if it did
 * @param {{status: string}[]} assertionResults
 */
function note(name, message, assertionResults) {
  const failed = message !== '' || assertionResults.some((test) => test.status === 'failed')
  const entry = { name, message, status: failed ? 'failed' : 'passed', assertionResults }
  appendFileSync(join(__dirname, 'journal.jsonl'), JSON.stringify(entry) + '\n')
}

/** @param {{name?: string, message: string, stack?: string}} error */
function describe(error) {
  return error.stack?.includes(error.message) ? error.stack : `${error.name}: ${error.message}`
}

module.exports = class Journal {
  // Jest
  onTestResult(_test, file) {
    // An error that refers to itself, as those of axios and child_process do, would crash --json.
    for (const test of file.testResults) test.failureDetails = []
    const tests = file.testResults.map(({ ancestorTitles, title, fullName, status, duration, failureMessages, location }) => (
      { ancestorTitles, title, fullName, status, duration, failureMessages, location }))
    note(file.testFilePath, file.testExecError ? file.failureMessage ?? '' : '', tests)
  }

  // Vitest 3 and later
  onTestModuleEnd(file) {
    const tests = [...file.children.allTests()].filter((test) => test.result().state !== 'pending').map((test) => {
      const ancestorTitles = []
      for (let suite = test.parent; suite.type === 'suite'; suite = suite.parent) ancestorTitles.unshift(suite.name)
      const { state, errors = [] } = test.result()
      return {
        ancestorTitles,
        title: test.name,
        status: state,
        duration: test.diagnostic()?.duration,
        failureMessages: errors.map(describe),
        location: test.location,
      }
    })
    note(file.moduleId, file.errors().map(describe).join('\n'), tests)
  }
}
