//! Finds the likeliest text that would have been recognised as this one.
//!
//! A reading costs the surprise of its text, and the price of each misreading that it assumes.
//! Look-alikes are cheap. Any other change is a guess: it is dear, and it is remembered.

use std::{cmp::Ordering, collections::BTreeMap, sync::LazyLock};

use super::usual::{TextSoFar, USUAL};

/// Each price, with the misreadings that have it, as `read>meant`.
///
/// Tesseract often gives both of two look-alikes, as in `0O`.
const SLIPS: [(f32, &str); 3] = [
    (
        2.0,
        "l>1 i>1 1>l L>l I>l l>I 1>I O>0 Q>0 @>0 ©>0 ®>0 °>` ™>\" {>[ }>] ：>: ，>, （>( ）>) 。>.",
    ),
    (
        4.0,
        "I>1 T>I |>I |>l |>1 I>| l>| 0>O 0>o o>0 S>5 5>S B>8 $>S £>E &>8 *>\" e>c c>e t>f f>t i>j j>i l>i i>l 1>i \
         c>C C>c o>O O>o s>S S>s v>V V>v w>W W>w x>X X>x z>Z Z>z k>K K>k p>P P>p u>U U>u y>Y Y>y F>f \
         (>[ )>] [>{ ]>} (>{ )>} {>( }>) [>( ]>) |>[ |>] 1>] J>] ]>l ]>1 !>l ,>. .>, ;>: '>\" '>` *>` ~>` ~>- \
         rn>m m>rn vv>w ''>\" \"'>\" '\">\" \"\">\" {{>{ 0O>0 O0>0 @0>0 0@>0 ©0>0 0o>0 Q0>0 0Q>0 \
         1l>1 1l>l l1>1 l1>l lL>l Ll>l il>1 Cc>C cC>C Ss>S ->-- :>： ,>， (>（ )>）",
    ),
    (
        6.0,
        "\">\\\" \">' [[>[ A>^ *>^ :>; |>, 3>: t>: 1>: ->. ->_ ->= _>- 8>B h>n n>h m>n n>m g>q q>g H>M N>M M>N",
    ),
];
/// The price of a space or a `_` where no gap was seen.
const UNSEEN: f32 = 6.0;
/// The price of a guess in a word that tesseract could not read, and what its sureness adds.
const GUESS: (f32, f32) = (9.0, 6.0);
/// Tesseract is sure even of a wrong Chinese character, and no list could hold their look-alikes.
const CHINESE_GUESS: f32 = 5.0;
/// What it saves if a word's width bears out that a character was lost or added.
const BY_WIDTH: f32 = 3.5;
/// The samples are few, so their surprise counts for less than a price.
const TRUST: f32 = 0.55;
/// The search keeps so many readings, and none that costs this much more than the best.
const BEAM: (usize, f32) = (8, 14.0);

static SLIPS_BY_START: LazyLock<BTreeMap<char, Vec<Slip>>> = LazyLock::new(|| {
    let mut slips: BTreeMap<char, Vec<Slip>> = BTreeMap::new();
    for (price, pairs) in SLIPS {
        for (read, meant) in pairs.split(' ').filter_map(|pair| pair.split_once('>')) {
            let read: Vec<char> = read.chars().collect();
            slips.entry(read[0]).or_default().push(Slip { read, meant, price });
        }
    }
    slips
});

struct Slip {
    /// One character or two.
    read: Vec<char>,
    meant: &'static str,
    price: f32,
}

/// What was seen at one place of a line. Each `sureness` is from 0 to 1.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Letter {
        seen: char,
        sureness: f32,
        /// How its word's width compares with what so many letters need.
        room: Ordering,
    },
    /// With no sureness, the words touch.
    Gap { spaces: usize, sureness: f32 },
}

impl Mark {
    pub(super) fn letter(seen: char, sureness: f32, room: Ordering) -> Self {
        let seen = match seen {
            '“' | '”' => '"',
            '‘' | '’' => '\'',
            '—' | '–' => '-',
            _ => seen,
        };
        Self::Letter { seen, sureness, room }
    }

    pub(super) fn character(&self) -> char {
        if let Self::Letter { seen, .. } = self { *seen } else { ' ' }
    }
}

pub(super) struct Mended {
    pub(super) text: String,
    /// Where in `text` a guess was made.
    pub(super) guesses: Vec<usize>,
    /// That of its least sure word.
    pub(super) sureness: f32,
}

/// One way to read the marks up to some place.
#[derive(Clone, Copy)]
struct Hypothesis {
    cost: f32,
    context: TextSoFar,
    /// Its last piece in [`Search::pieces`].
    last: Option<usize>,
}

#[derive(Clone, Copy)]
struct TrailStep {
    before: Option<usize>,
    character: char,
    copies: usize,
    is_guess: bool,
}

#[derive(Default)]
struct Search {
    pieces: Vec<TrailStep>,
}

pub(super) fn mend(marks: &[Mark]) -> Mended {
    let mut search = Search::default();
    let start =
        Hypothesis { cost: 0.0, context: USUAL.step(TextSoFar::default(), '\n').1, last: None };
    // The readings that have come as far as this mark, the next, and the one after.
    let mut ahead = [vec![start], Vec::new(), Vec::new()];
    for at in 0..marks.len() {
        let [here, next, after] = &mut ahead;
        keep_best(here);
        if let Mark::Letter { sureness, room, .. } = marks[at] {
            for place in 0..here.len().min(2) {
                search.insert(here[place].paying(discount(room.is_gt())), sureness, here);
            }
            keep_best(here);
        }
        let slips = slips(&marks[at..]);
        for reading in here.drain(..) {
            search.read(reading, &marks[at..], next);
            for (length, meant, price) in &slips {
                let longer = meant.chars().fold(reading.paying(*price), |it, c| search.add(it, c));
                if *length == 1 { next.push(longer) } else { after.push(longer) }
            }
        }
        ahead.rotate_left(1);
    }
    let ended = |reading: &Hypothesis| reading.cost + TRUST * USUAL.step(reading.context, '\n').0;
    let best = ahead[0].iter().min_by(|one, other| ended(one).total_cmp(&ended(other)));
    let (text, guesses) = search.spell(best.and_then(|reading| reading.last));
    let letters = marks.iter().filter_map(|mark| match mark {
        Mark::Letter { sureness, .. } => Some(*sureness),
        Mark::Gap { .. } => None,
    });
    Mended { text, guesses, sureness: letters.fold(1.0, f32::min) }
}

fn keep_best(readings: &mut Vec<Hypothesis>) {
    readings.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let mut kept: Vec<Hypothesis> = Vec::with_capacity(BEAM.0);
    for reading in readings.iter().take_while(|it| it.cost <= readings[0].cost + BEAM.1) {
        if kept.len() < BEAM.0 && kept.iter().all(|it| it.context != reading.context) {
            kept.push(*reading);
        }
    }
    *readings = kept;
}

/// What the first marks may have been through look-alikes: how many of them, the text, and its price.
fn slips(marks: &[Mark]) -> Vec<(usize, &'static str, f32)> {
    let Some(&Mark::Letter { seen, sureness, .. }) = marks.first() else { return Vec::new() };
    let scale = 0.8 + 0.5 * sureness.powi(4);
    let fits = |slip: &&Slip| {
        let seen = marks.iter().map(Mark::character).take(slip.read.len());
        seen.eq(slip.read.iter().copied())
    };
    let slips = SLIPS_BY_START.get(&seen).into_iter().flatten().filter(fits);
    slips.map(|slip| (slip.read.len(), slip.meant, slip.price * scale)).collect()
}

fn is_chinese(character: char) -> bool {
    character >= '\u{2e80}'
}

fn discount(is_borne_out: bool) -> f32 {
    if is_borne_out { -BY_WIDTH } else { 0.0 }
}

fn guess_price(sureness: f32) -> f32 {
    GUESS.0 + GUESS.1 * sureness.powi(3)
}

/// What the samples expect here. A digit is never guessed.
fn guesses(reading: Hypothesis) -> impl Iterator<Item = char> {
    USUAL.expected(reading.context).filter(|it| !it.is_ascii_digit() && !it.is_whitespace())
}

impl Hypothesis {
    fn paying(self, price: f32) -> Self {
        Self { cost: self.cost + price, ..self }
    }
}

impl Search {
    /// Goes on with something that was not seen at all.
    fn insert(&mut self, reading: Hypothesis, sureness: f32, readings: &mut Vec<Hypothesis>) {
        if reading.last.is_some_and(|last| self.pieces[last].character != ' ') {
            readings.extend([' ', '_'].map(|unseen| self.add(reading.paying(UNSEEN), unseen)));
        }
        let guessing = reading.paying(guess_price(sureness));
        readings.extend(guesses(reading).map(|guess| self.guess(guessing, guess)));
    }

    /// Goes on with the first mark as it was seen, as something else, or as nothing.
    fn read(&mut self, reading: Hypothesis, marks: &[Mark], readings: &mut Vec<Hypothesis>) {
        match marks[0] {
            Mark::Gap { spaces, sureness } => {
                // Tesseract takes Chinese apart, and its boxes there are far off.
                let before = reading.last.map(|last| self.pieces[last].character);
                let beside = [before, marks.get(1).map(Mark::character)];
                let chinese = beside.iter().flatten().filter(|it| is_chinese(**it)).count();
                let sureness = [sureness, 0.6, -1.0][chinese];
                let spaced = self.add(reading.paying((6.0 - 12.0 * sureness).max(0.0)), ' ');
                self.change_last(|piece| piece.copies = if chinese > 0 { 1 } else { spaces });
                let touching = reading.paying((14.0 * sureness - 6.0).max(0.0));
                let joined = self.add(reading.paying(2.0 + 5.0 * sureness.abs()), '_');
                readings.extend([spaced, touching, joined]);
            }
            Mark::Letter { seen, sureness, room } => {
                readings.push(self.add(reading, seen));
                let guessing = reading.paying(guess_price(sureness));
                readings.extend(guesses(reading).map(|guess| {
                    let is_alike = is_chinese(seen) && is_chinese(guess);
                    self.guess(
                        if is_alike { reading.paying(CHINESE_GUESS) } else { guessing },
                        guess,
                    )
                }));
                if !seen.is_ascii_digit() {
                    let nothing = TrailStep {
                        before: reading.last,
                        character: seen,
                        copies: 0,
                        is_guess: true,
                    };
                    self.pieces.push(nothing);
                    let dropping = guessing.paying(discount(room.is_lt()));
                    readings.push(Hypothesis { last: Some(self.pieces.len() - 1), ..dropping });
                }
            }
        }
    }

    fn add(&mut self, reading: Hypothesis, character: char) -> Hypothesis {
        let (surprise, context) = USUAL.step(reading.context, character);
        self.pieces.push(TrailStep { before: reading.last, character, copies: 1, is_guess: false });
        Hypothesis {
            cost: reading.cost + TRUST * surprise,
            context,
            last: Some(self.pieces.len() - 1),
        }
    }

    fn guess(&mut self, reading: Hypothesis, character: char) -> Hypothesis {
        let longer = self.add(reading, character);
        self.change_last(|piece| piece.is_guess = true);
        longer
    }

    fn change_last(&mut self, change: impl FnOnce(&mut TrailStep)) {
        self.pieces.last_mut().map(change);
    }

    fn spell(&self, last: Option<usize>) -> (String, Vec<usize>) {
        let places = std::iter::successors(last, |place| self.pieces[*place].before);
        let pieces: Vec<TrailStep> = places.map(|place| self.pieces[place]).collect();
        let (mut text, mut guesses) = (String::new(), Vec::new());
        for piece in pieces.iter().rev() {
            guesses.extend(piece.is_guess.then_some(text.len()));
            text.extend(std::iter::repeat_n(piece.character, piece.copies));
        }
        (text, guesses)
    }
}
