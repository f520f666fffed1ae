//! `--help` in Chinese. clap makes the English from the arguments' comments, and the catalogue has
//! the translation of each text.

use clap::{Arg, Command, builder::StyledStr};

use crate::messages::{examples, frame, help};

fn chinese(english: Option<&StyledStr>) -> Option<&'static str> {
    let english = english?.to_string();
    help::ALL.iter().chain(examples::ALL).find(|it| it.en == english).map(|it| it.zh)
}

/// Gives `command` and its subcommands their Chinese help.
pub(super) fn translate(command: Command) -> Command {
    let translate_arg = |arg: Arg| {
        // Values that have English help of their own are described in the argument's.
        let has_value_help = arg.get_possible_values().iter().any(|it| it.get_help().is_some());
        let help = chinese(arg.get_help());
        if has_value_help { arg.hide_possible_values(true) } else { arg }.help(help)
    };
    let (about, after) = (chinese(command.get_about()), chinese(command.get_after_help()));
    // clap wraps at spaces, which Chinese lacks.
    let command = command.about(about).after_help(after).term_width(0);
    command.mut_args(translate_arg).mut_subcommands(translate)
}

/// Translates the headings and the like in a text that clap has drawn.
pub(super) fn translate_frame(text: String) -> String {
    frame::ALL.iter().fold(text, |text, words| text.replace(words.en, words.zh))
}

#[test]
fn the_catalogue_has_each_text_of_the_help_and_no_other() {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    fn texts(command: &Command) -> Vec<String> {
        let own = [command.get_about(), command.get_after_help()].into_iter();
        let own = own.chain(command.get_arguments().map(Arg::get_help));
        let own =
            own.map(|text| text.unwrap_or_else(|| panic!("{command} lacks a text")).to_string());
        own.chain(command.get_subcommands().flat_map(texts)).collect()
    }
    let shown = BTreeSet::from_iter(texts(&super::Cli::command()));
    let known = help::ALL.iter().chain(examples::ALL).map(|it| it.en.to_owned()).collect();
    assert_eq!(&shown ^ &known, BTreeSet::new());
}
