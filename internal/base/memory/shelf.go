package memory

import (
	"errors"
	"os"
	"slices"
)

// Cold is bytes that are seldom read, and so may be moved to the disk.
type Cold struct {
	data         []byte
	file         *os.File
	offset, size int64
}

// NewCold keeps the bytes in memory for now.
func NewCold(data []byte) *Cold { return &Cold{data: data} }

// Bytes returns them. It panics if the disk does not give them back, as a program does whose swap fails.
func (c *Cold) Bytes() []byte {
	data, err := c.GobEncode()
	if err != nil {
		panic(err)
	}
	return data
}

// GobEncode returns the bytes, wherever they are.
func (c *Cold) GobEncode() ([]byte, error) {
	if c.file == nil {
		return c.data, nil
	}
	data := make([]byte, c.size)
	_, err := c.file.ReadAt(data, c.offset)
	return data, err
}

// GobDecode keeps a copy of the bytes in memory.
func (c *Cold) GobDecode(data []byte) error {
	*c = Cold{data: slices.Clone(data)}
	return nil
}

// Shelve moves those that are still in memory to a file in a folder. The file has no name, so
// it goes when the last of them does, or with the process.
func Shelve(dir string, all []*Cold) error {
	all = slices.DeleteFunc(slices.Clone(all), func(c *Cold) bool { return c.file != nil })
	if len(all) == 0 {
		return nil
	}
	file, err := os.CreateTemp(dir, "shelf-")
	if err != nil {
		return err
	}
	if err := os.Remove(file.Name()); err != nil { // Windows keeps a file that is open
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	var offset int64
	for _, c := range all {
		if _, err := file.Write(c.data); err != nil {
			return err
		}
		*c = Cold{file: file, offset: offset, size: int64(len(c.data))}
		offset += c.size
	}
	return nil
}
