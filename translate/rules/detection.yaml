rules:
  anchor_generator:
    slots: variances_out=Variances
  bipartite_match:
  box_clip:
  box_coder:
    defaults: box_normalized=true
  collect_fpn_proposals:
    slots: multi_level_rois_num=MultiLevelRoIsNum
    attributes: post_nms_topn=post_nms_topN
  distribute_fpn_proposals:
    slots: multi_level_rois_num=MultiLevelRoIsNum
  generate_proposals_v2:
    op: generate_proposals
    attributes: pre_nms_top_n=pre_nms_topN, post_nms_top_n=post_nms_topN
  matrix_nms:
    slots: bboxes=BBoxes, roisnum=RoisNum
  multiclass_nms3:
    slots: bboxes=BBoxes
  nms:
    slots: x=Boxes, out=KeepBoxesIdxs
    attributes: threshold=iou_threshold
  prior_box:
    slots: out=Boxes, var=Variances
  psroi_pool:
    slots: boxes=ROIs, boxes_num=RoisNum
  psroi_pool_grad:
    forward: psroi_pool
  roi_align:
    slots: boxes=ROIs, boxes_num=RoisNum
  roi_align_grad:
    forward: roi_align
  roi_pool:
    slots: boxes=ROIs, boxes_num=RoisNum, arg_max=Argmax
  roi_pool_grad:
    forward: roi_pool
  yolo_box:
  yolo_box_head:
  yolo_box_post:
  yolov3_loss:
    op: yolo_loss
    slots: gt_box=GTBox, gt_label=GTLabel, gt_score=GTScore, gt_match_mask=GTMatchMask
  yolov3_loss_grad:
    op: yolo_loss_grad
    forward: yolov3_loss
