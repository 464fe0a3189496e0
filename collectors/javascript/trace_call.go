package javascript

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

func (s *scope) evalCall(e syntax.Node) *term {
	callee, isOptional := e.First(), e.Op() == js.OptChainToken
	if callee.Kind() != syntax.Member {
		arguments := s.list(e, 1).items
		if name := calleeName(callee); len(arguments) > 0 && (name == "structuredClone" || name == "Boolean" || strings.HasPrefix(name, "clone")) {
			return arguments[0]
		}
		return s.invoke(s.eval(callee), arguments, isOptional)
	}
	receiver, name := s.eval(callee.First()), callee.Text()
	arguments := s.list(e, 1).items
	switch owner := calleeName(callee.First()); {
	case receiver.kind == object:
		return s.invoke(receiver.member(name), arguments, isOptional)
	case (owner == "Object" || owner == "Array") && len(arguments) > 0:
		return s.static(name, arguments)
	case receiver.isNullish() && !receiver.unsure:
		return receiver
	}
	return s.method(receiver, name, arguments)
}

func (s *scope) invoke(fn *term, arguments []*term, optional bool) *term {
	if optional && fn.isNullish() {
		return fn
	}
	return s.call(fn, arguments)
}

// static evaluates a function of Object or Array.
func (s *scope) static(name string, arguments []*term) *term {
	first := arguments[0]
	switch name {
	case "keys", "values", "entries":
		return entries(first, name)
	case "freeze", "from":
		return first
	case "isArray":
		if first.isKnown() {
			return scalar(booleanOf(first.kind == list))
		}
		return &term{isTest: true}
	case "hasOwn":
		return &term{isTest: true, trueFor: first.member(arguments[len(arguments)-1].name()).under(first).sources(0)}
	case "assign":
		for _, source := range arguments[1:] {
			for _, pair := range entries(source, "entries").items {
				s.set(first, pair.items[0].name(), pair.items[1])
			}
		}
		return first
	case "fromEntries":
		made := &term{Value: Value{kind: object}, named: map[string]*term{}, open: true}
		for _, pair := range first.elements() {
			value := pair.member("1")
			if section, isEntry := strings.CutSuffix(value.path, "."+keytree.Any); value.isSetting && isEntry {
				return &term{isSetting: true, path: section}
			}
			made.named[pair.member("0").name()] = value
		}
		return made
	}
	return derived(arguments...)
}

// entries returns the keys, values or entries of an object or a list.
func entries(v *term, which string) *term {
	all := &term{Value: Value{kind: list}, open: v.kind != object || v.open, isKeys: v.isSetting, path: v.path}
	add := func(key, value *term) {
		all.items = append(all.items, map[string]*term{"keys": key, "values": value, "entries": listOf(key, value)}[which])
	}
	for _, name := range v.names() {
		add(&term{Value: textOf(name), hasAny: name == keytree.Any}, v.named[name])
	}
	if v.kind != object {
		for _, item := range v.elements() {
			key := anyName()
			key.isKeyOf, key.path = v.isSetting, v.path
			add(key, item)
		}
	}
	return all
}

// method evaluates a method of a list, a Set, a string or a key's value.
func (s *scope) method(receiver *term, name string, arguments []*term) *term {
	if len(arguments) > 0 && arguments[0].kind == callable && name != "toSorted" && name != "sort" {
		return s.eachItem(receiver, name, arguments[0])
	}
	switch name {
	case "push", "add", "unshift":
		s.push(receiver, arguments)
		return &term{isTest: true}
	case "addIssue":
		s.refused = append(s.refused, s.present...)
	case "has", "includes":
		return s.includes(receiver, append(arguments, &term{})[0])
	case "entries", "values":
		return entries(receiver, name)
	case "toSorted", "sort", "toReversed":
		return receiver
	case "trim", "toLowerCase":
		if receiver.kind == text {
			return receiver
		}
	case "get":
		return s.lookUp(receiver, append(arguments, &term{})[0])
	case "keys":
		keys := &term{Value: Value{kind: list}, open: receiver.open || receiver.kind != list}
		for _, pair := range receiver.items {
			keys.items = append(keys.items, pair.member("0"))
		}
		return keys
	case "join", "split", "slice", "at":
		if v := s.reshape(receiver, name, arguments); v != nil {
			return v
		}
	}
	return derived(append(arguments, receiver)...)
}

func (s *scope) push(target *term, items []*term) {
	const most = 64
	for _, item := range items {
		switch {
		case item.isSentence():
		case target.isSetting:
			s.write(target, derived(item))
		case target.kind == list && len(target.items) < most:
			target.items = append(slices.Clip(target.items), item)
		}
	}
	target.open = true
}

func (s *scope) includes(items, wanted *term) *term {
	known := items.kind == list && !items.open && wanted.isKnown()
	for _, item := range items.items {
		s.steps++
		s.compare(wanted, item)
		if known = known && item.isKnown(); known && item.sameScalar(wanted.Value) {
			return scalar(booleanOf(true))
		}
	}
	if known {
		return scalar(booleanOf(false))
	}
	return &term{isTest: true, trueFor: wanted.keysNamed(items.items...)}
}

// lookUp evaluates a Map's get.
func (s *scope) lookUp(pairs, wanted *term) *term {
	for _, pair := range pairs.items {
		s.steps++
		s.compare(wanted, pair.member("0"))
		if wanted.isKnown() && pair.member("0").sameScalar(wanted.Value) {
			return pair.member("1")
		}
	}
	return derived(wanted, pairs)
}

// reshape evaluates the methods by which code takes a path apart and puts it together. It returns nil if it cannot.
func (s *scope) reshape(v *term, method string, arguments []*term) *term {
	if len(arguments) == 0 || !arguments[0].isKnown() || v.open {
		return nil
	}
	position := func(at *term) int {
		if at.number < 0 {
			return max(len(v.items)+int(at.number), 0)
		}
		return int(max(min(at.number, float64(len(v.items))), 0))
	}
	switch {
	case method == "split" && v.kind == text:
		parts := listOf()
		for part := range strings.SplitSeq(v.text, arguments[0].text) {
			s.steps++
			parts.items = append(parts.items, &term{Value: textOf(part), hasAny: v.hasAny && part == keytree.Any})
		}
		return parts
	case v.kind != list:
		return nil
	case method == "join":
		var parts []*term
		for _, item := range v.items {
			parts = append(parts, arguments[0], item)
		}
		return s.concatenated(parts[min(1, len(parts)):]...)
	case method == "at" && position(arguments[0]) < len(v.items):
		return v.items[position(arguments[0])]
	case method == "slice" && len(arguments) == 1:
		return listOf(v.items[position(arguments[0]):]...)
	case method == "slice" && arguments[1].isKnown():
		return listOf(v.items[min(position(arguments[0]), position(arguments[1])):position(arguments[1])]...)
	}
	return nil
}

// eachItem evaluates a method that takes a function, such as map.
func (s *scope) eachItem(receiver *term, method string, fn *term) *term {
	made := &term{Value: Value{kind: list}, open: receiver.kind != list || receiver.open || method != "map"}
	s.perhaps(func() {
		for _, item := range receiver.elements() {
			result := s.call(fn, []*term{item, anyName()})
			switch truthy, known := result.truth(); {
			case method == "map":
				made.items = append(made.items, result)
			case method == "flatMap":
				made.items = append(made.items, result.elements()...)
			case truthy || !known:
				made.items = append(made.items, item)
			}
		}
	})
	switch method {
	case "some", "every", "forEach", "findIndex":
		return &term{isTest: true}
	case "find", "findLast":
		return joined(scalar(Value{kind: undefined}), append(made.items, &term{})[0])
	case "reduce":
		return derived(receiver)
	}
	return made
}
