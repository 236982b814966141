package pbf

import "google.golang.org/protobuf/encoding/protowire"

// message goes through the fields of a Protocol Buffers message, and stops at the first error.
type message struct {
	rest []byte
	err  error

	field    protowire.Number
	wireType protowire.Type
	value    []byte // as encoded
}

func (m *message) next() bool {
	if m.err != nil || len(m.rest) == 0 {
		return false
	}
	var tagBytes int
	m.field, m.wireType, tagBytes = protowire.ConsumeTag(m.rest)
	if tagBytes < 0 {
		m.err = damaged("a field has no valid number")
		return false
	}
	valueBytes := protowire.ConsumeFieldValue(m.field, m.wireType, m.rest[tagBytes:])
	if valueBytes < 0 {
		m.err = damaged("field %d has no valid value", m.field)
		return false
	}
	m.value, m.rest = m.rest[tagBytes:tagBytes+valueBytes], m.rest[tagBytes+valueBytes:]
	return true
}

func (m *message) is(wireType protowire.Type) bool {
	if m.wireType != wireType {
		m.err = damaged("field %d is of the wrong type", m.field)
	}
	return m.wireType == wireType
}

func (m *message) number() (number uint64) {
	if m.is(protowire.VarintType) {
		number, _ = protowire.ConsumeVarint(m.value)
	}
	return number
}

func (m *message) bytes() (bytes []byte) {
	if m.is(protowire.BytesType) {
		bytes, _ = protowire.ConsumeBytes(m.value)
	}
	return bytes
}

// appendNumbers appends the values of a repeated field, which may be packed or not.
func (m *message) appendNumbers(numbers []uint64) []uint64 {
	if m.wireType == protowire.VarintType {
		return append(numbers, m.number())
	}
	for packed := m.bytes(); len(packed) > 0; {
		number, size := protowire.ConsumeVarint(packed)
		if size < 0 {
			m.err = damaged("field %d has a broken number", m.field)
			break
		}
		numbers, packed = append(numbers, number), packed[size:]
	}
	return numbers
}
