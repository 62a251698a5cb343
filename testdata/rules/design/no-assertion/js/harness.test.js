import { run } from 'shell-harness';
import 'should';
import { find } from './desk';

it('prints its usage', () => run('desk --help', { expectedOutput: 'usage' }));

it('prints its version', () => run('desk --version', { cwd: '.' })); // want "checks nothing"

it('finds no such card', () => {
  should.not.exist(find('none'));
});
