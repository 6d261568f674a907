package report_test

import "testing"

func trx(body string) string {
	return `<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">` + body + "</TestRun>"
}

var trxSamples = []sample{
	{"outcomes, and classes defined later", trx(`<Results>
		<UnitTestResult testName="a" testId="1" outcome="Passed"/>
		<UnitTestResult testName="b" outcome="Failed">` +
		`<Output><ErrorInfo><Message>f</Message></ErrorInfo></Output></UnitTestResult>
		<WebTestResult testName="c" outcome="Timeout"/><UnitTestResult testName="d"/>` +
		`<UnitTestResult testName="e" outcome="Inconclusive"/>
		</Results><TestDefinitions>` +
		`<UnitTest id="1"><TestMethod className="Shop.Cart, Shop"/></UnitTest></TestDefinitions>
		<ResultSummary outcome="Failed"/>`),
		[]string{
			"Shop.Cart::a passed",
			"b assert_error: f",
			"c timeout_error: the outcome is Timeout",
			"d script_error: the outcome is missing",
			"e skipped",
		}},
	{"rows count and parents do not", trx(`<Results><R testName="p" outcome="Passed"><InnerResults>
		<R testName="a" outcome="Passed"><InnerResults/></R><R testName="b" outcome="Passed"/>` +
		`</InnerResults></R></Results>`),
		[]string{"a passed", "b passed"}},
	{"a crashed host", trx(`<Results><R testName="a" outcome="Passed"/></Results>
		<ResultSummary outcome="Aborted">` +
		`<RunInfos><RunInfo outcome="Error"><Text>crashed</Text></RunInfo></RunInfos></ResultSummary>`),
		[]string{"a passed", "run system_error: crashed"}},
	{"counters that claim a failure", trx(`<Results><R testName="a" outcome="Passed"/></Results>
		<ResultSummary outcome="Completed"><Counters failed="1" timeout="1"/></ResultSummary>`),
		[]string{"a passed", "run script_error: the report's counters say that 2 failed, but no case in it failed"}},
	{
		"a failed parent of passing rows",
		trx(`<Results><R testName="p" outcome="Failed">` +
			`<InnerResults><R testName="a" outcome="Passed"/></InnerResults></R></Results>`),
		[]string{"a passed", "run assert_error: the outcome is Failed"},
	},
}

var xunitSamples = []sample{
	{"results", `<assemblies><assembly><errors/><collection><test name="C.a" type="C" result="Pass"/>
		<test name="b" type="C" result="Fail"><failure><message>f</message></failure></test>
		<test name="c" result="NotRun"/><test name="d" result="Odd"/></collection></assembly></assemblies>`,
		[]string{"C.a passed", "C::b assert_error: f", "c skipped", "d script_error: the result is Odd"}},
	{
		"errors",
		`<assembly><test name="a" result="Pass"/>` +
			`<errors><error><failure><message>clean-up</message></failure></error></errors></assembly>`,
		[]string{"a passed", "run script_error: clean-up"},
	},
	{
		"a header that claims a failure",
		`<assembly failed="1"><collection failed="1"><test name="a" result="Pass"/></collection></assembly>`,
		[]string{
			"a passed",
			"run script_error: the header of <collection> says failed=1 and errors=0, but no case in it failed",
		},
	},
}

var nunit2Samples = []sample{
	{
		"results",
		`<test-results><test-suite><failure/><results>` +
			`<test-case name="a" result="Success"/><test-case name="b" result="NotRunnable"/>
		<test-case name="c" executed="False"/><test-case name="d" success="True"/>
		<test-case name="e" success="False"><failure><message>f</message></failure></test-case>` +
			`</results></test-suite></test-results>`,
		[]string{
			"a passed",
			"b script_error: the result is NotRunnable",
			"c skipped",
			"d passed",
			"e assert_error: f",
		},
	},
	{
		"a failed suite",
		`<test-results><test-suite><failure><message>set-up</message></failure></test-suite></test-results>`,
		[]string{"run script_error: set-up"},
	},
	{"a header that claims a failure", `<test-results errors="1"><test-case name="a" result="Success"/></test-results>`,
		[]string{
			"a passed",
			"run script_error: the report's header says failures=0 and errors=1, but no case in it failed",
		}},
}

var nunit3Samples = []sample{
	{
		"results",
		`<test-run result="Failed"><test-case fullname="a" result="Warning"/>` +
			`<test-case name="b" result="Failed" label="Invalid"/>
		<test-case name="c"/><test-case name="d" result="Failed"><failure><message>two</message></failure><assertions>
		<assertion result="Failed"><message>x</message></assertion>` +
			`<assertion result="Failed"><message>y</message></assertion>
		</assertions></test-case></test-run>`,
		[]string{
			"a passed",
			"b script_error: the result is Invalid",
			"c script_error: the result is missing",
			"d assert_error: x | y",
		},
	},
	{
		"a failed teardown",
		`<test-run result="Failed"><test-suite result="Failed">` +
			`<failure><message>teardown</message></failure>
		<test-case name="a" result="Passed"/></test-suite></test-run>`,
		[]string{"a passed", "run script_error: teardown"},
	},
	{
		"a header that claims a failure",
		`<test-run result="Passed" failed="1"><test-case name="a" result="Passed"/></test-run>`,
		[]string{"a passed", "run script_error: the report's header says failed=1, but no case in it failed"},
	},
}

func TestTRX(t *testing.T)    { checkSamples(t, "r.trx", "trx", trxSamples) }
func TestXUnit(t *testing.T)  { checkSamples(t, "r.xml", "xunit", xunitSamples) }
func TestNUnit2(t *testing.T) { checkSamples(t, "r.xml", "nunit2", nunit2Samples) }
func TestNUnit3(t *testing.T) { checkSamples(t, "r.xml", "nunit3", nunit3Samples) }

func TestTRXDuration(t *testing.T) {
	f := read("r.trx", trx(`<Results><R testName="a" outcome="Passed" duration="01:01:02.5"/></Results>`))
	if got := f.Cases[0].Seconds; got != 3662.5 {
		t.Errorf("seconds = %v, want 3662.5", got)
	}
}
