package collect

import (
	"fmt"
	"os"
	"testing"
)

func TestACursorOfAnEarlierReleaseIsResumed(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	const cursor = `{"version":1,"query":"socrata %s/abcd-1234 time=at zone=America/Los_Angeles id= filter=",` +
		`"from":"2025-03-10T11:50:00Z","through":"2025-03-10T11:51:00Z","floor":"2025-03-10T11:50:00Z","caught_up":true,"moved":"2025-03-10T11:52:00Z",` +
		`"settled":{"start":"2025-03-10T11:50:00Z","end":"2025-03-10T11:50:00Z","rows":0},"gaps":null,` +
		`"seen":{"abcd-1234:row-0":1741607400,"abcd-1234:row-10":1741607460},"earlier_from":"2025-03-10T11:50:00Z"}`
	if err := os.WriteFile(tr.path+".cursor", fmt.Appendf(nil, cursor, p.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	tr.want(98)
}
