package timeparse

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/post"
)

func FuzzTime(f *testing.F) {
	for _, seed := range []string{
		"2016-01-23T14:05:00.5+05:30", "2016-02-29 23:59:59", "4/1/2014 0:11:00", "Tue May 03 21:29:23 +0000 2022", "2026 Oct 26 10:48:03 PM",
		"1453575900000", "42392,5868", "20160123T1405Z", "23.01.16 14h05", "5/1/2023 2:05 PM [Europe/Paris]", "8:00-9:00 (ET)",
	} {
		f.Add(seed, "%d/%m/%Y %I:%M %p%z", int64(1453575900))
	}
	f.Fuzz(func(t *testing.T, text, pattern string, unix int64) {
		got, fault := new(Parser).Parse([]byte(text))
		if quick, ok := new(Parser).rfc3339([]byte(text)); ok {
			if slow, ok := new(Parser).anyForm([]byte(text)); !ok || slow != quick {
				t.Fatalf("the quick way gives %+v, the slow one %+v, %v", quick, slow, ok)
			}
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && fault == 0 && got.Unix != want.Unix() {
			t.Fatalf("got %d, want %d", got.Unix, want.Unix())
		}
		new(Parser).Date([]byte(text), []byte(pattern), []byte(text))
		for unit := range ShareOfDay + 1 {
			new(Parser).AddClock(got, []byte(text), unit)
		}
		AddHalfDay(got, []byte(text))
		if format, err := ParseFormat(pattern); err == nil {
			(&Parser{Format: format}).Parse([]byte(text))
		}
		moment := time.Unix(1e8+int64(uint64(unix)%3e9), 0).UTC()
		for _, layout := range []string{time.RFC3339, time.RubyDate, time.RFC1123, "1/2/2006 3:04:05 PM", "2006 Jan 02 03:04:05 PM", "20060102150405"} {
			if got, fault := new(Parser).Parse([]byte(moment.Format(layout))); fault != 0 || got.Unix != moment.Unix() {
				t.Fatalf("%s gives %+v, %v", moment.Format(layout), got, fault)
			}
		}
	})
}

func TestTheColumnSettlesTheOrder(t *testing.T) {
	for dates, want := range map[string]string{
		"4/1/2014 4/13/2014": "month-first", "4/1/2014 13/4/2014": "day-first", "1.2.2014": "day-first",
		"4/1/2014 4/2/2014": "", "4/13/2014 13/4/2014": "",
	} {
		var p Parser
		for date := range strings.FieldsSeq(dates) {
			p.Parse([]byte(date))
		}
		if order, open := p.Seen.Order(&p.Seen); (open != nil) != (want == "") || open == nil && order.String() != want {
			t.Errorf("%s: got %v, %v", dates, order, open)
		}
	}
}

func TestDateInParts(t *testing.T) {
	want := time.Date(2023, 5, 13, 0, 0, 0, 0, time.UTC).Unix()
	for parts, fault := range map[string]post.Reason{"2023 5 13": 0, "23 May 13": 0, "2023.0 05 13.0": 0, "2023 2 30": post.BadTime, "2023 NA 13": post.NoTime} {
		cells := bytes.Fields([]byte(parts))
		if got, gotFault := new(Parser).Date(cells[0], cells[1], cells[2]); gotFault != fault || fault == 0 && got.Unix != want {
			t.Errorf("%s: got %+v, %v", parts, got, gotFault)
		}
	}
}
