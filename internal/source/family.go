package source

// The families that other packages tell apart.
const (
	Python     Family = "python"
	JavaScript Family = "javascript"
	Go         Family = "go"
	JVM        Family = "jvm"
)
