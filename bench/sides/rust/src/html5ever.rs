//! html5ever. It has no tree of its own; scraper's is the usual one, and lives in an arena.

use std::cell::RefCell;

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::{ParseOpts, parse_document};
use scraper::{Html, HtmlTreeSink, Node};

use crate::{Content, ContentTracker, Tally, Task};

struct Reader<'a>(RefCell<(&'a mut Tally, ContentTracker)>);

impl TokenSink for Reader<'_> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let (seen, tracker) = &mut *self.0.borrow_mut();
        match token {
            Token::CharacterTokens(text) | Token::CommentToken(text) => seen.read(&*text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => {
                seen.end_tags += 1;
                seen.read(&*tag.name);
                tracker.end_tag(tag.name.as_bytes());
            }
            Token::TagToken(tag) => {
                seen.elements += 1;
                seen.read(&*tag.name);
                for attribute in &tag.attrs {
                    seen.attributes += 1;
                    seen.read(&*attribute.name.local);
                    seen.read(&*attribute.value);
                }
                return match tracker.start_tag(tag.name.as_bytes(), tag.self_closing) {
                    Content::Data => TokenSinkResult::Continue,
                    Content::Rcdata => TokenSinkResult::RawData(RawKind::Rcdata),
                    Content::Rawtext => TokenSinkResult::RawData(RawKind::Rawtext),
                    Content::Script => TokenSinkResult::RawData(RawKind::ScriptData),
                    Content::Plaintext => TokenSinkResult::Plaintext,
                };
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_html5ever_tokenize(task: &Task, seen: &mut Tally) -> bool {
    let input = BufferQueue::default();
    for page in task.pages() {
        let Ok(page) = str::from_utf8(page) else { return false };
        input.push_back(StrTendril::from_slice(page));
        let reader = Reader(RefCell::new((seen, ContentTracker::default())));
        let tokenizer = Tokenizer::new(reader, Default::default());
        let _ = tokenizer.feed(&input);
        tokenizer.end();
    }
    true
}

fn count_nodes(html: &Html, seen: &mut Tally) {
    let mut pending = vec![html.tree.root()];
    while let Some(node) = pending.pop() {
        match node.value() {
            Node::Fragment => continue, // a template's content, which the other sides keep apart
            Node::Text(_) => seen.text_nodes += 1,
            Node::Element(element) => {
                seen.elements += 1;
                seen.attributes += element.attrs.len() as u64;
            }
            _ => {}
        }
        pending.extend(node.children());
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_html5ever_parse(task: &Task, seen: &mut Tally) -> bool {
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    for page in task.pages() {
        let Ok(page) = str::from_utf8(page) else { return false };
        let sink = HtmlTreeSink::new(Html::new_document());
        let html = parse_document(sink, options.clone()).one(page);
        if task.count_nodes {
            count_nodes(&html, seen);
        }
    }
    true
}
