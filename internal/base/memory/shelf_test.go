package memory

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

func TestShelvedBytesComeBackAndLeaveNoFile(t *testing.T) {
	dir, all := t.TempDir(), []*Cold{NewCold([]byte("one")), NewCold(nil), NewCold([]byte("three"))}
	if err := errors.Join(Shelve(dir, all[:2]), Shelve(dir, all)); err != nil {
		t.Fatal(err)
	}
	files, _ := os.ReadDir(dir)
	if got := fmt.Sprintf("%s,%s,%s", all[0].Bytes(), all[1].Bytes(), all[2].Bytes()); got != "one,,three" || all[2].data != nil || len(files) > 0 {
		t.Errorf("got %q, with %d files", got, len(files))
	}
}
