<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="src/Booking.test.tsx" timestamp="2026-03-03T09:00:00Z" tests="1">
    <testcase classname="src/Booking.test.tsx" name="books a bike" time="0.4">
      <failure message="Unable to find an accessible element with the role &quot;status&quot;" type="TestingLibraryElementError">TestingLibraryElementError: Unable to find an accessible element with the role "status"
 ❯ src/Booking.test.tsx:11:17</failure>
    </testcase>
  </testsuite>
</testsuites>
