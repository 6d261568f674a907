suites: {gates: []}
---
releases: {page: a.md}
