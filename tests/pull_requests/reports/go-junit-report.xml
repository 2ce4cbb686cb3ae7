<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" errors="1" skipped="1">
	<testsuite name="shop/cart" tests="2" failures="0" errors="0" id="0" hostname="vm" skipped="1" time="0.002" timestamp="2026-01-01T00:00:00Z">
		<testcase name="TestAdds" classname="shop/cart" time="0.000"></testcase>
		<testcase name="TestTaxes" classname="shop/cart" time="0.000">
			<skipped message="Skipped"><![CDATA[    cart_test.go:12: no rates]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="shop/money" tests="1" failures="0" errors="1" id="1" hostname="vm" time="0.000" timestamp="2026-01-01T00:00:00Z">
		<testcase name="[build failed]" classname="shop/money" time="0.000">
			<error message="Build error"><![CDATA[money/money_test.go:7:2: undefined: Round]]></error>
		</testcase>
	</testsuite>
</testsuites>
