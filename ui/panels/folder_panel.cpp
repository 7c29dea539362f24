#include "ui/panels/folder_panel.h"

#include <QBoxLayout>
#include <QToolBar>

namespace limn {

FolderPanel::FolderPanel(const FolderJob& folder, FolderList& list, const QList<QAction*>& actions)
    : folder_(folder), list_(list) {
  view_->setAccessibleName(tr("Images"));
  view_->setModel(&list);
  view_->setUniformItemSizes(true);
  view_->setIconSize(FolderList::kThumbnail);
  view_->setSpacing(1);
  view_->setTextElideMode(Qt::ElideMiddle);
  view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  order_->setAccessibleName(tr("Order of the images"));
  order_->addItems({tr("By name"), tr("Least sure first")});
  counts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* buttons = new QToolBar;
  buttons->setIconSize({18, 18});
  buttons->addActions(actions);

  auto* top = new QHBoxLayout;
  top->addWidget(order_, 1);
  top->addWidget(buttons);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 0, 4, 2);
  column->setSpacing(3);
  column->addLayout(top);
  column->addWidget(view_, 1);
  column->addWidget(counts_);

  const auto choose = [this](const QModelIndex& index) {
    if (const int image = list_.imageAt(index.row()); image != current_) {
      Q_EMIT chosen(folder_.images()[image]);
    }
  };
  connect(view_, &QListView::pressed, this, choose);
  connect(view_, &QListView::activated, this, choose);
  connect(order_, &QComboBox::activated, this, [this](int order) {
    sort();
    if (order == 1 && list_.rowCount() > 0 &&
        std::ranges::any_of(folder_.entries(), [](const FolderEntry& entry) { return !entry.summary.uncertainty; })) {
      Q_EMIT uncertaintiesWanted();
    }
  });
  connect(&folder, &FolderJob::listed, this, [this] {
    current_ = -1;
    order_->setCurrentIndex(0);
    count();
  });
  connect(&folder, &FolderJob::entriesChanged, this, &FolderPanel::count);
  connect(&folder, &FolderJob::scanned, this, [this] {
    if (order_->currentIndex() == 1) {
      sort();
    }
  });
  count();
}

void FolderPanel::sort() {
  list_.sortBy(order_->currentIndex() == 1);
  setCurrent(current_);
}

void FolderPanel::setCurrent(int image) {
  current_ = image;
  if (image >= 0) {
    view_->setCurrentIndex(list_.index(list_.rowOf(image)));
  }
}

void FolderPanel::count() {
  const auto countIn = [this](WorkState state) {
    return std::ranges::count_if(folder_.entries(),
                                 [state](const FolderEntry& entry) { return entry.summary.state == state; });
  };
  counts_->setText(folder_.images().isEmpty() ? tr("No folder is open.")
                                              : tr("%1 of %2 done, %3 in progress")
                                                    .arg(countIn(WorkState::Done))
                                                    .arg(folder_.images().size())
                                                    .arg(countIn(WorkState::InProgress)));
}

}  // namespace limn
