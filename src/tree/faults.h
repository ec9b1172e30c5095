#ifndef TW_TREE_FAULTS_H
#define TW_TREE_FAULTS_H
#include "tree/observe.h"
typedef tw_error_handler tw_syntax_watcher;
#endif
