package ledger

type identity struct{ kind, namespace, name string }

// Index finds the inputs that another refers to.
type Index struct {
	inputs map[identity]*Input
	// anywhere ignores namespaces, and holds nil for a name that several have.
	anywhere map[identity]*Input
	used     map[*Input]bool
}

// NewIndex indexes the inputs of one run. Of two with one name, the later counts, as with kubectl apply.
func NewIndex(inputs []*Input) *Index {
	x := &Index{inputs: map[identity]*Input{}, anywhere: map[identity]*Input{}, used: map[*Input]bool{}}
	for _, in := range inputs {
		x.inputs[identity{in.Kind, in.Namespace, in.Name}] = in
	}
	for id, in := range x.inputs {
		id.namespace = ""
		if _, several := x.anywhere[id]; several {
			in = nil
		}
		x.anywhere[id] = in
	}
	return x
}

// Find returns an input, or nil. A manifest that leaves its namespace to kubectl matches any.
func (x *Index) Find(kind, namespace, name string) *Input {
	in := x.inputs[identity{kind, namespace, name}]
	if in == nil {
		in = x.inputs[identity{kind, "", name}]
	}
	if in == nil && namespace == "" {
		in = x.anywhere[identity{kind, "", name}]
	}
	x.used[in] = true
	return in
}

// Used reports whether Find has returned the input.
func (x *Index) Used(in *Input) bool { return x.used[in] }

// ReplacedBy returns the later input of the same name, if there is one.
func (x *Index) ReplacedBy(in *Input) *Input {
	if last := x.inputs[identity{in.Kind, in.Namespace, in.Name}]; last != in && in.Name != "" {
		return last
	}
	return nil
}
