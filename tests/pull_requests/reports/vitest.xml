<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="3" failures="1" errors="0" time="0.993">
    <testsuite name="cart.test.js" timestamp="2026-12-25T17:10:02.376Z" hostname="vm" tests="3" failures="1" errors="0" skipped="1" time="0.024374796">
        <testcase classname="cart.test.js" name="cart &gt; adds" time="0.001460861">
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; rounds" time="0.02168627">
            <failure message="expected 1.5 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1.5 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1.5

 ❯ cart.test.js:1:100
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; taxes" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
