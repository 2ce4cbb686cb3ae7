<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="1.442">
  <testsuite name="cart" errors="0" failures="1" skipped="1" timestamp="2026-12-25T17:09:57" time="1.292" tests="3">
    <testcase classname="cart adds" name="cart adds" time="0.011">
    </testcase>
    <testcase classname="cart rounds" name="cart rounds" time="0.015">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1.5
    at Object.toBe (/shop/cart.test.js:1:100)</failure>
    </testcase>
    <testcase classname="cart taxes" name="cart taxes" time="0">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>
