<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="testvet" tests="5" failures="3" errors="0" skipped="2">
  <testsuite name="src/größe, 100%.test.ts" tests="4" failures="3" errors="0" skipped="1">
    <testcase name="flaky/fixed-wait at src/größe, 100%.test.ts:2:21" classname="src/größe, 100%.test.ts" file="src/größe, 100%.test.ts" line="2">
      <failure message="`sleep` waits a fixed time" type="warning">src/größe, 100%.test.ts:2:21: `sleep` waits a fixed time&#xA;help: wait for the condition</failure>
    </testcase>
    <testcase name="query/priority at src/größe, 100%.test.ts:3:9" classname="src/größe, 100%.test.ts" file="src/größe, 100%.test.ts" line="3">
      <skipped message="a test id"></skipped>
    </testcase>
    <testcase name="jest/valid-expect at src/größe, 100%.test.ts:4:302" classname="src/größe, 100%.test.ts" file="src/größe, 100%.test.ts" line="4">
      <failure message="&lt;b&gt;&amp;�[0m 5%&#xA;::error::planted" type="error">src/größe, 100%.test.ts:4:302: &lt;b&gt;&amp;�[0m 5%&#xA;::error::planted</failure>
    </testcase>
    <testcase name="run/feature at src/größe, 100%.test.ts:3" classname="src/größe, 100%.test.ts" file="src/größe, 100%.test.ts" line="3">
      <failure message="a line only" type="error">src/größe, 100%.test.ts:3: a line only</failure>
    </testcase>
  </testsuite>
  <testsuite name="big.test.ts" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="testvet/notice at big.test.ts" classname="big.test.ts" file="big.test.ts">
      <skipped message="it is too large"></skipped>
    </testcase>
  </testsuite>
</testsuites>
