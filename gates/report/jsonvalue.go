package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A looseNumber is a number that may be written as text. A duration such as "1.5s" gives its milliseconds,
// and so does a date. Anything else is 0.
type looseNumber float64

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `" `)
	if value, err := strconv.ParseFloat(text, 64); err == nil && value < 1<<53 {
		*n = looseNumber(max(value, 0))
	} else if d, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
		*n = looseNumber(max(d.Seconds()*1000, 0))
	} else {
		*n = looseNumber(parseTime(text))
	}
	return nil
}

// count is the number as a count or a line.
func (n looseNumber) count() int { return int(min(n, 1<<28)) }

// A wholeNumber is a line or an index, which converters also write as 2.0 or "2". Anything else is -1.
type wholeNumber int

func (n *wholeNumber) UnmarshalJSON(data []byte) error {
	*n = -1
	if value, err := strconv.ParseFloat(strings.Trim(string(data), `" `), 64); err == nil && value >= 0 {
		*n = wholeNumber(min(value, math.MaxInt32))
	}
	return nil
}

// An anyText is a string, or any other value as it is written.
type anyText string

func (t *anyText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = anyText(data)
	}
	return nil
}

// A textList is a list of strings, or a single one. It is decoded only when it is asked for.
type textList []byte

// maxTextList is the size past which a textList is left out, since its items would take many times that.
const maxTextList = 4 << 20

func (l *textList) UnmarshalJSON(data []byte) error {
	if len(data) > maxTextList {
		data = fmt.Appendf(nil, `"[… %d bytes cut …]"`, len(data))
	}
	*l = bytes.Clone(data)
	return nil
}

func (l textList) join(separator string) string {
	var one string
	if len(l) == 0 || json.Unmarshal(l, &one) == nil {
		return one
	}
	var items []string
	_ = json.Unmarshal(l, &items) // what is no string stays empty
	return strings.Join(items, separator)
}
