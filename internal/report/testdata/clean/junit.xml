<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="testvet" tests="1" failures="0" errors="0" skipped="0">
  <testsuite name="testvet" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="no findings" classname="testvet"></testcase>
  </testsuite>
</testsuites>
