<?xml version="1.0" encoding="UTF-8"?>
<checkstyle version="5.0">
  <file name="src/größe, 100%.test.ts">
    <error line="2" column="21" severity="warning" message="`sleep` waits a fixed time; help: wait for the condition" source="flaky/fixed-wait"></error>
    <error line="3" column="9" severity="info" message="a test id" source="query/priority"></error>
    <error line="4" column="302" severity="error" message="&lt;b&gt;&amp;�[0m 5%&#xA;::error::planted" source="jest/valid-expect"></error>
    <error line="3" severity="error" message="a line only" source="run/feature"></error>
  </file>
  <file name="big.test.ts">
    <error line="1" severity="info" message="it is too large" source="testvet/notice"></error>
  </file>
</checkstyle>
