//! What logs usually say: how likely each character is, after the text before it.
//!
//! It is a suffix automaton of the signatures' examples and of `grammars/usual-output.txt`. A state
//! stands for the longest end of a text that those have too.

use std::{iter, sync::LazyLock};

use crate::embedded::Embedded;

static PHRASES: Embedded = include!(concat!(env!("OUT_DIR"), "/phrases.rs"));
static SAMPLES: LazyLock<[&str; 2]> =
    LazyLock::new(|| [PHRASES.get(), include_str!("../../grammars/usual-output.txt")]);
/// The part of each count that is left for what a shorter context allows.
const DISCOUNT: f32 = 0.8;
/// No character is more surprising than this, or it would pay to drop those of a hash or of Chinese.
const MOST_SURPRISE: f32 = 9.0;
const NONE: u32 = u32::MAX;

pub(super) static USUAL: LazyLock<Usual> = LazyLock::new(Usual::new);

pub(super) struct Usual {
    states: Vec<SuffixState>,
    edges: Vec<Edge>,
}

/// The text so far, as far as it matters for what comes next. The default is no text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TextSoFar(u32);

#[derive(Clone, Copy)]
struct SuffixState {
    longest: u32,
    /// The state of the next shorter ends.
    shorter: u32,
    first_edge: u32,
    edge_count: u32,
    occurrences: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    symbol: char,
    to: u32,
    next: u32,
}

/// All digits are one symbol, so that no number is likelier than another.
fn symbol(character: char) -> char {
    if character.is_ascii_digit() { '0' } else { character }
}

/// Whether the samples have this as a word of its own, such as `conntrack` or `kube-system`.
pub(super) fn has_word(word: &str) -> bool {
    let is_of_word = |c: char| c.is_ascii_alphanumeric() || "-_./".contains(c);
    SAMPLES.iter().any(|text| {
        text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_of_word) && !text[at + word.len()..].starts_with(is_of_word)
        })
    })
}

impl Usual {
    /// How surprising `character` is here, in nats, and the context after it.
    pub(super) fn step(&self, context: TextSoFar, character: char) -> (f32, TextSoFar) {
        let (mut chance, mut left, mut after) = (0.0, 1.0, None);
        let mut place = context.0;
        while place != NONE && left > chance / 50.0 {
            let state = self.state(place);
            let total = state.occurrences as f32;
            if let Ok(edge) = self.find(place, symbol(character)) {
                let to = self.edges[edge].to;
                after = after.or(Some(TextSoFar(to)));
                chance += left * (self.state(to).occurrences as f32 - DISCOUNT) / total;
            }
            left *= DISCOUNT * state.edge_count.max(1) as f32 / total;
            place = state.shorter;
        }
        // The symbol's chance is shared by ten digits, though not evenly.
        let share = if character.is_ascii_digit() { 0.7 } else { 0.0 };
        ((share - chance.ln()).min(MOST_SURPRISE), after.unwrap_or_default())
    }

    /// The few characters that the samples go on with here. None if there are many.
    pub(super) fn expected(&self, context: TextSoFar) -> impl Iterator<Item = char> {
        let shorter = |place: &u32| Some(self.state(*place).shorter).filter(|it| *it != NONE);
        let narrow = iter::successors(Some(context.0), shorter)
            .take_while(|place| self.state(*place).edge_count <= 4);
        let first = narrow.last().and_then(|it| self.edges.get(self.state(it).first_edge as usize));
        iter::successors(first, |edge| self.edges.get(edge.next as usize)).map(|edge| edge.symbol)
    }

    fn new() -> Self {
        let root = SuffixState {
            longest: 0,
            shorter: NONE,
            first_edge: NONE,
            edge_count: 0,
            occurrences: 0,
        };
        let mut usual = Self { states: vec![root], edges: Vec::new() };
        let mut last = 0;
        for line in SAMPLES.iter().flat_map(|text| text.lines()) {
            let mut previous = ' ';
            for character in line.chars().chain(['\n']) {
                let character = if character == '\t' { ' ' } else { symbol(character) };
                if character != ' ' || previous != ' ' {
                    last = usual.extend(last, character);
                }
                previous = character;
            }
        }
        usual.count();
        usual
    }

    /// Adds a symbol to the text whose state is `last`, and returns the state of the longer text.
    fn extend(&mut self, last: u32, symbol: char) -> u32 {
        let longest = self.state(last).longest + 1;
        let new = self.add_state(longest, 0, 1);
        let mut place = last;
        let edge = loop {
            if place == NONE {
                return new;
            }
            match self.find(place, symbol) {
                Ok(edge) => break edge,
                Err(tail) => self.add_edge(place, tail, symbol, new),
            }
            place = self.state(place).shorter;
        };
        let (known, longest) = (self.edges[edge].to, self.state(place).longest + 1);
        let mut shorter = known;
        if self.state(known).longest > longest {
            shorter = self.split(known, longest);
            while place != NONE
                && let Ok(edge) = self.find(place, symbol)
                && self.edges[edge].to == known
            {
                self.edges[edge].to = shorter;
                place = self.state(place).shorter;
            }
        }
        self.states[new as usize].shorter = shorter;
        new
    }

    /// Gives the ends of up to `longest` symbols a state of their own.
    fn split(&mut self, known: u32, longest: u32) -> u32 {
        let copy = self.add_state(longest, self.state(known).shorter, 0);
        let (mut edge, mut tail) = (self.state(known).first_edge, None);
        while let Some(&Edge { symbol, to, next }) = self.edges.get(edge as usize) {
            self.add_edge(copy, tail, symbol, to);
            (edge, tail) = (next, Some(self.edges.len() - 1));
        }
        self.states[known as usize].shorter = copy;
        copy
    }

    /// An end occurs wherever a longer one does, so each state hands its count on once it is whole.
    fn count(&mut self) {
        let mut waiting_for = vec![0; self.states.len()];
        self.states[1..].iter().for_each(|state| waiting_for[state.shorter as usize] += 1);
        let mut whole: Vec<usize> =
            (1..self.states.len()).filter(|it| waiting_for[*it] == 0).collect();
        while let Some(place) = whole.pop() {
            let shorter = self.states[place].shorter as usize;
            self.states[shorter].occurrences += self.states[place].occurrences;
            waiting_for[shorter] -= 1;
            if waiting_for[shorter] == 0 && shorter > 0 {
                whole.push(shorter);
            }
        }
    }

    fn state(&self, place: u32) -> &SuffixState {
        &self.states[place as usize]
    }

    /// A state's edge for a symbol, or else its last edge.
    fn find(&self, place: u32, symbol: char) -> Result<usize, Option<usize>> {
        let (mut edge, mut tail) = (self.state(place).first_edge, None);
        while edge != NONE {
            let found = &self.edges[edge as usize];
            if found.symbol == symbol {
                return Ok(edge as usize);
            }
            (edge, tail) = (found.next, Some(edge as usize));
        }
        Err(tail)
    }

    fn add_state(&mut self, longest: u32, shorter: u32, occurrences: u32) -> u32 {
        self.states.push(SuffixState {
            longest,
            shorter,
            first_edge: NONE,
            edge_count: 0,
            occurrences,
        });
        self.states.len() as u32 - 1
    }

    fn add_edge(&mut self, from: u32, tail: Option<usize>, symbol: char, to: u32) {
        let (state, new) = (&mut self.states[from as usize], self.edges.len() as u32);
        *tail.map_or(&mut state.first_edge, |tail| &mut self.edges[tail].next) = new;
        state.edge_count += 1;
        self.edges.push(Edge { symbol, to, next: NONE });
    }
}
