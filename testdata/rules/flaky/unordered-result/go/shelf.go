package shelf

type Index map[string]int

func Titles() Index  { return load() }
func Rows() []string { return nil }
