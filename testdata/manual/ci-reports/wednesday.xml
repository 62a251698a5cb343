<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="src/Booking.test.tsx" timestamp="2026-03-04T09:00:00Z" tests="1">
    <testcase classname="src/Booking.test.tsx" name="books a bike" time="0.4"/>
  </testsuite>
</testsuites>
