// Package syntax holds JavaScript as a tree with only the parts that are evaluated.
//
// The parser's own tree is fifteen times the size of the text, and full of pointers. This
// one is twice the size and has none, so a function that is called often is parsed once.
package syntax

import (
	"iter"

	"github.com/tdewolff/parse/v2/js"
)

// Kind says what a node is.
type Kind uint8

// The kinds of expression and pattern, each with its children. A pattern is a Variable, an Object, a List or a Default.
const (
	Other       Kind = iota // what is not evaluated
	Absent                  // a part that is left out
	Variable                // Text is its name
	Literal                 // Op is its type, and Text a string's value or else what is written
	Member                  // the object; Text is the property
	Index                   // the object and the index
	Call                    // the callee and the arguments; Op is js.OptChainToken if it is optional
	New                     // the same
	Unary                   // the operand
	Binary                  // the two operands
	Conditional             // the condition and the two values
	Sequence                // the expressions
	Template                // strings and expressions in turn; Op is js.TemplateToken if it has a tag
	List                    // the items
	Object                  // a Field, Computed or Spread for each property
	Field                   // the value; Text is the name
	Computed                // the value and the name
	Spread                  // the operand
	Default                 // a pattern and its default
	Function                // a List of the parameters, and a Block
	Class                   // the methods
	Yield                   // a List of what is given
	Declaration             // a pattern and its value, for each variable
)

// The kinds of statement, each with its children. An expression can stand for one.
const (
	Block   Kind = iota + Declaration + 1 // the statements
	Hoisted                               // a function's Variable, and the Function
	If                                    // the condition and the two branches
	Switch                                // the subject, and then a test and a Block for each clause
	Try                                   // the body, the catch and the finally
	Loop                                  // the Declaration, what it runs over, and the body; Op is js.OfToken, js.InToken or js.ForToken
	Label                                 // the statement
	Return                                // the value
	Jump                                  // Op is js.BreakToken, js.ContinueToken or js.ThrowToken
)

// Tree is the value of a top-level declaration.
type Tree struct {
	// Variables counts the distinct variables that it names, whether it declares them or not.
	Variables int
	// IsLet is set for a variable that is declared with let.
	IsLet bool

	nodes []node // each before its children
	texts string
}

type node struct {
	kind Kind
	// number is an operator, or that of a variable.
	number uint16
	// size counts the node and all below it.
	size     uint32
	from, to uint32 // in texts
}

// Node is a place in a tree.
type Node struct {
	Tree *Tree
	at   uint32
}

// Root returns the whole value.
func (t *Tree) Root() Node { return Node{Tree: t} }

// Kind returns what the node is.
func (n Node) Kind() Kind { return n.Tree.nodes[n.at].kind }

// Op returns the node's operator or type.
func (n Node) Op() js.TokenType { return js.TokenType(n.Tree.nodes[n.at].number) }

// Is reports whether the node is of a kind, with an operator or type.
func (n Node) Is(kind Kind, op js.TokenType) bool { return n.Kind() == kind && n.Op() == op }

// Number tells a Variable from the others of its tree. It is below Tree.Variables.
func (n Node) Number() int { return int(n.Tree.nodes[n.at].number) }

// Text returns the node's name or value.
func (n Node) Text() string { return n.Tree.texts[n.Tree.nodes[n.at].from:n.Tree.nodes[n.at].to] }

// First returns the first child.
func (n Node) First() Node { return Node{n.Tree, n.at + 1} }

// Second returns the second child.
func (n Node) Second() Node { return n.First().Next() }

// Third returns the third child.
func (n Node) Third() Node { return n.Second().Next() }

// Next returns the following child of the same parent.
func (n Node) Next() Node { return Node{n.Tree, n.at + n.Tree.nodes[n.at].size} }

// Children returns all the children.
func (n Node) Children() iter.Seq[Node] { return n.ChildrenAfter(0) }

// ChildrenAfter returns the children but for the first few.
func (n Node) ChildrenAfter(skipped int) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, child, end := 0, n.First(), n.Next().at; child.at < end; i, child = i+1, child.Next() {
			if i >= skipped && !yield(child) {
				return
			}
		}
	}
}

// Pairs returns the children two at a time, but for the first few.
func (n Node) Pairs(skipped int) iter.Seq2[Node, Node] {
	return func(yield func(Node, Node) bool) {
		for i, child, end := 0, n.First(), n.Next().at; child.at < end; i, child = i+1, child.Next() {
			if i >= skipped && (i-skipped)%2 == 0 && !yield(child, child.Next()) {
				return
			}
		}
	}
}

// Count returns the number of children.
func (n Node) Count() (count int) {
	for child, end := n.First(), n.Next().at; child.at < end; child = child.Next() {
		count++
	}
	return count
}

// All returns the node and all below it.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at, n.Next().at; at < end; at++ {
			if !yield(Node{n.Tree, at}) {
				return
			}
		}
	}
}
