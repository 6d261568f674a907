<?xml version="1.0" encoding="UTF-8"?>
<Site BuildName="(empty)"
	BuildStamp="20261226-1758-Experimental"
	Name="runner"
	Generator="ctest-3.25.1"
	CompilerName=""
	CompilerVersion=""
	Hostname="runner"
	Is64Bits="1"
	>
	<Testing>
		<StartDateTime>Dec 26 17:58 UTC</StartDateTime>
		<StartTestTime>1798307891</StartTestTime>
		<TestList>
			<Test>./passes</Test>
			<Test>./Sums</Test>
			<Test>./stock</Test>
			<Test>./missing</Test>
			<Test>./skipped</Test>
			<Test>./disabled</Test>
		</TestList>
		<Test Status="passed">
			<Name>passes</Name>
			<Path>.</Path>
			<FullName>./passes</FullName>
			<FullCommandLine>/tmp/shop/cpp/build/cart_test "--gtest_filter=Cart.Passes"</FullCommandLine>
			<Results>
				<NamedMeasurement type="numeric/double" name="Execution Time">
					<Value>0.00825285</Value>
				</NamedMeasurement>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>Completed</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value>/tmp/shop/cpp/build/cart_test "--gtest_filter=Cart.Passes"</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value>#CTEST_RESOURCE_GROUP_COUNT=</Value>
				</NamedMeasurement>
				<Measurement>
					<Value encoding="base64" compression="gzip">eJyNkDFrwzAQhXf9ijfGg+VkLWQobckQSIKTTMYU1b0YgXwK0rn9+7XsEOpCS2869D7de3dlz2y5RWcsLzJcgu+gi9b71pFQlCKGpmhT95oQ3TRq54UesBkRnAYFF+uEAtZ4MkH0wcRIUVXre9UobzYryPgh2dz62Fshrar8XjU2zr8ZN+nEHzZ47ogHliTvrz/g7zNTAFWhPO8wVj2PND1iv50LWCzRxezvsRME8WJcpv6XV8iE/N1/8vwav10BwbCe+wyRD4/H48tz2mVitfoCbxWGKg==</Value>
				</Measurement>
			</Results>
		</Test>
		<Test Status="failed">
			<Name>Sums</Name>
			<Path>.</Path>
			<FullName>./Sums</FullName>
			<FullCommandLine>/tmp/shop/cpp/build/cart_test "--gtest_filter=Cart.Sums"</FullCommandLine>
			<Results>
				<NamedMeasurement type="text/string" name="Exit Code">
					<Value>Failed</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Exit Value">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="numeric/double" name="Execution Time">
					<Value>0.00709132</Value>
				</NamedMeasurement>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>Completed</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value>/tmp/shop/cpp/build/cart_test "--gtest_filter=Cart.Sums"</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value>#CTEST_RESOURCE_GROUP_COUNT=</Value>
				</NamedMeasurement>
				<Measurement>
					<Value encoding="base64" compression="gzip">eJyNUd9rwjAQfs9fcY+TzVY32CDgg2wqgyHDuu1BRGK9toE06ZKrbv/90ladHSg7OMjdffm++zErtZY6hVxIfdWBxJocgjA1JlVI6Ch0Ng7T6rWqIEEcs6kh5DCpITD3FUikIrQwgEdhKYjK3LHF4GhLmO1F+kA1vBLZv10pCQO26B5tCRNl1kI1ddRbaY3OUXssUrcs/oBPOSt5toDZ2xRqW540FFJehC4zRRgX3n1+VX0MfMTvOYyFVKVFNvoqMCbcAH6WQkn6BpMAZegQtkKV6DgDuPPeh2vos0rlI5NxBtJxuL2o8vCr8l5ReWYOiVAOPc0wJq93iA9dcCBboh8JxsPnl9FTayS46kHuOpfX0YCADAnVYf/bM6Gw3Y3Z6fYVz10PrNBBW8c3/DqMoqbhXo11QXuMhuEGlHTVuteozI6fmZQxD9/n56Nozn4ADSHXGw==</Value>
				</Measurement>
			</Results>
		</Test>
		<Test Status="failed">
			<Name>stock</Name>
			<Path>.</Path>
			<FullName>./stock</FullName>
			<FullCommandLine>/tmp/shop/cpp/build/stock</FullCommandLine>
			<Results>
				<NamedMeasurement type="text/string" name="Exit Code">
					<Value>Subprocess aborted</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Exit Value">
					<Value>0</Value>
				</NamedMeasurement>
				<NamedMeasurement type="numeric/double" name="Execution Time">
					<Value>0.00528195</Value>
				</NamedMeasurement>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>Completed</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value>/tmp/shop/cpp/build/stock</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value>#CTEST_RESOURCE_GROUP_COUNT=</Value>
				</NamedMeasurement>
				<Measurement>
					<Value>/tmp/shop/cpp/stock.cpp:5: counting
stock: /tmp/shop/cpp/stock.cpp:7: int main(): Assertion `left &gt; 0' failed.
</Value>
				</Measurement>
			</Results>
		</Test>
		<Test Status="notrun">
			<Name>missing</Name>
			<Path>.</Path>
			<FullName>./missing</FullName>
			<FullCommandLine></FullCommandLine>
			<Results>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>Unable to find executable</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value></Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value></Value>
				</NamedMeasurement>
				<Measurement>
					<Value>Unable to find executable: no_such_program</Value>
				</Measurement>
			</Results>
		</Test>
		<Test Status="notrun">
			<Name>skipped</Name>
			<Path>.</Path>
			<FullName>./skipped</FullName>
			<FullCommandLine>/usr/bin/sh "-c" "exit 77"</FullCommandLine>
			<Results>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>SKIP_RETURN_CODE=77</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value>/usr/bin/sh "-c" "exit 77"</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value>#CTEST_RESOURCE_GROUP_COUNT=</Value>
				</NamedMeasurement>
				<Measurement>
					<Value></Value>
				</Measurement>
			</Results>
		</Test>
		<Test Status="notrun">
			<Name>disabled</Name>
			<Path>.</Path>
			<FullName>./disabled</FullName>
			<FullCommandLine></FullCommandLine>
			<Results>
				<NamedMeasurement type="numeric/double" name="Processors">
					<Value>1</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Completion Status">
					<Value>Disabled</Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Command Line">
					<Value></Value>
				</NamedMeasurement>
				<NamedMeasurement type="text/string" name="Environment">
					<Value></Value>
				</NamedMeasurement>
				<Measurement>
					<Value>Disabled</Value>
				</Measurement>
			</Results>
		</Test>
		<EndDateTime>Dec 26 17:58 UTC</EndDateTime>
		<EndTestTime>1798307891</EndTestTime>
		<ElapsedMinutes>0</ElapsedMinutes>
	</Testing>
</Site>
