//! html5gum, through its callback emitter, which lends strings, and with error checks turned off.

use std::convert::Infallible;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

use crate::{Content, ContentTracker, Tally, Task};

struct Reader<'a> {
    seen: &'a mut Tally,
    tracker: ContentTracker,
    tag_name: &'a mut Vec<u8>,
    next_state: Option<State>,
}

impl Callback<Infallible, ()> for Reader<'_> {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Infallible> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.seen.read(name);
                name.clone_into(self.tag_name);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                self.seen.elements += 1;
                self.next_state = match self.tracker.start_tag(self.tag_name, self_closing) {
                    Content::Data => None,
                    Content::Rcdata => Some(State::RcData),
                    Content::Rawtext => Some(State::RawText),
                    Content::Script => Some(State::ScriptData),
                    Content::Plaintext => Some(State::PlainText),
                };
            }
            CallbackEvent::EndTag { name } => {
                self.seen.end_tags += 1;
                self.seen.read(name);
                self.tracker.end_tag(name);
            }
            CallbackEvent::AttributeName { name } => {
                self.seen.attributes += 1;
                self.seen.read(name);
            }
            CallbackEvent::AttributeValue { value }
            | CallbackEvent::String { value }
            | CallbackEvent::Comment { value } => self.seen.read(value),
            _ => {}
        }
        None
    }
}

struct Driver<'a>(CallbackEmitter<Reader<'a>>);

impl ForwardingEmitter for Driver<'_> {
    type Token = Infallible;

    fn inner(&mut self) -> &mut impl Emitter<Token = Infallible> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.0.emit_current_tag();
        self.0.callback_mut().next_state.take()
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_html5gum_tokenize(task: &Task, seen: &mut Tally) -> bool {
    let tag_name = &mut Vec::new();
    for page in task.pages() {
        let tracker = ContentTracker::default();
        let reader = Reader { seen, tracker, tag_name, next_state: None };
        let Ok(()) =
            Tokenizer::new_with_emitter(page, Driver(CallbackEmitter::new(reader))).finish();
    }
    true
}
