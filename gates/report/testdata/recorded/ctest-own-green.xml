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
			<Test>./skipped</Test>
		</TestList>
		<Test Status="passed">
			<Name>passes</Name>
			<Path>.</Path>
			<FullName>./passes</FullName>
			<FullCommandLine>/tmp/shop/cpp/build/cart_test "--gtest_filter=Cart.Passes"</FullCommandLine>
			<Results>
				<NamedMeasurement type="numeric/double" name="Execution Time">
					<Value>0.00820211</Value>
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
		<EndDateTime>Dec 26 17:58 UTC</EndDateTime>
		<EndTestTime>1798307892</EndTestTime>
		<ElapsedMinutes>0</ElapsedMinutes>
	</Testing>
</Site>
