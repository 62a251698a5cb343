// Seeds the project's draws, or puts one of them at an edge of its range.
'use strict'

const crypto = require('node:crypto')
const { amountOf, applies, conditions, probe, reach, wrap } = require('./core.cjs')

const { random: realRandom } = Math

/** @returns {number | undefined} a number in [0, 1) that chance could have given, if a condition wants one */
function draw() {
  const at = probe.test.draws < 2000 ? reach('draw') : '?' // a look at the stack is too slow for a simulation
  if (!at) return undefined
  probe.test.draws++
  for (const edge of ['low', 'high']) {
    if (applies(edge, at) && !probe.test.edged.has(at)) {
      probe.test.edged.add(at)
      const distance = 0.0001 + realRandom() * 0.0008
      return edge === 'low' ? distance : 1 - distance
    }
  }
  if (!conditions.has('seed')) return undefined
  // A seed fixes only the leading digits, so that names which are drawn to be unique stay so.
  probe.test.generator = crypto.createHash('sha256').update(probe.test.generator ?? `${amountOf('seed') + probe.test.round} ${probe.test.name}`).digest()
  return (probe.test.generator.readUIntBE(0, 3) + realRandom()) / 2 ** 24
}

wrap(crypto, 'randomInt', (call, args) => {
  const real = call()
  const [min, max] = args.length === 1 ? [0, args[0]] : args
  const drawn = typeof real === 'number' ? draw() : undefined
  return drawn === undefined ? real : min + Math.floor(drawn * (max - min))
})

/** @type {(global: typeof globalThis) => void} */
module.exports = (global) => wrap(global.Math, 'random', (call) => draw() ?? call())
