ops:
  anchor_generator:
    operands: input
    attributes: f32[] anchor_sizes, f32[] aspect_ratios, f32[] variances, f32[] stride=[16 16],
      f32 offset=0.5
    results: anchors, variances_out
    releases: 3.0..
    shape: anchors
  bipartite_match:
    operands: dist_mat
    attributes: str match_type=bipartite, f32 dist_threshold=0.5
    results: col_to_row_match_indices, col_to_row_match_dist
    releases: 3.0..
    shape: dims dist_mat[?,m] -> [?,m] [?,m] as int32 dist_mat
  box_clip:
    operands: input, im_info
    results: output
    releases: 3.0..
    shape: same
  box_coder:
    operands: prior_box, prior_box_var?, target_box
    attributes: str code_type=encode_center_size (encode_center_size|decode_center_size),
      bool box_normalized=true, i32 axis=0, f32[] variance=[]
    results: output_box
    shape: box_coder
  collect_fpn_proposals:
    operands: list multi_level_rois, list multi_level_scores, list multi_level_rois_num?
    attributes: i32 post_nms_topn
    results: fpn_rois, rois_num
    releases: 3.0..
    shape: dims -> [?,4] [?] as _ int32
    traits: sized-by-data
  distribute_fpn_proposals:
    operands: fpn_rois, rois_num?
    attributes: i32 min_level, i32 max_level, i32 refer_level, i32 refer_scale,
      bool pixel_offset=true
    results: list multi_fpn_rois, list multi_level_rois_num, restore_index
    shape: levels
    traits: sized-by-data
  generate_proposals:
    operands: scores, bbox_deltas, im_shape, anchors, variances
    attributes: i32 pre_nms_top_n, i32 post_nms_top_n, f32 nms_thresh, f32 min_size, f32 eta,
      bool pixel_offset=true
    results: rpn_rois, rpn_roi_probs, rpn_rois_num
    shape: dims -> [?,4] [?,1] [?] as _ _ int32
    traits: sized-by-data
  matrix_nms:
    operands: bboxes, scores
    attributes: f32 score_threshold, i32 nms_top_k, i32 keep_top_k, f32 post_threshold=0,
      bool use_gaussian=false, f32 gaussian_sigma=2, i32 background_label=0, bool normalized=true
    results: out, index, roisnum
    shape: nms
    traits: sized-by-data
  multiclass_nms3:
    operands: bboxes, scores, rois_num?
    attributes: f32 score_threshold, i32 nms_top_k, i32 keep_top_k, f32 nms_threshold=0.3,
      bool normalized=true, f32 nms_eta=1, i32 background_label=0
    results: out, index, nms_rois_num
    shape: nms
    traits: sized-by-data
  nms:
    operands: x
    attributes: f32 threshold=1
    shape: fixed ? as int64
    traits: counts, sized-by-data
  prior_box:
    operands: input, image
    attributes: f32[] min_sizes, f32[] max_sizes=[], f32[] aspect_ratios=[], f32[] variances=[],
      bool flip=true, bool clip=true, f32 step_w=0, f32 step_h=0, f32 offset=0.5,
      bool min_max_aspect_ratios_order=false
    results: out, var
    shape: prior_box
  psroi_pool:
    operands: x, boxes, boxes_num?
    attributes: i32 pooled_height=1, i32 pooled_width=1, i32 output_channels=1, f32 spatial_scale=1
    shape: roi
  psroi_pool_grad:
    forward: psroi_pool
    operands: x, boxes, boxes_num?, out_grad
    results: x_grad
    shape: gradient
  roi_align:
    operands: x, boxes, boxes_num?
    attributes: i32 pooled_height=1, i32 pooled_width=1, f32 spatial_scale=1, i32 sampling_ratio=-1,
      bool aligned=false
    shape: roi
  roi_align_grad:
    forward: roi_align
    operands: x, boxes, boxes_num?, out_grad
    results: x_grad
    shape: gradient
  roi_pool:
    operands: x, boxes, boxes_num?
    attributes: i32 pooled_height=1, i32 pooled_width=1, f32 spatial_scale=1
    results: out, arg_max
    shape: roi
  roi_pool_grad:
    forward: roi_pool
    operands: x, boxes, boxes_num?, arg_max, out_grad
    results: x_grad
    shape: gradient
  yolo_box:
    operands: x, img_size
    attributes: i32[] anchors=[], i32 class_num=1, f32 conf_thresh=0.01, i32 downsample_ratio=32,
      bool clip_bbox=true, f32 scale_x_y=1, bool iou_aware=false, f32 iou_aware_factor=0.5
    results: boxes, scores
    shape: yolo_box
  yolo_box_head:
    operands: x
    attributes: i32[] anchors, i32 class_num
    releases: 3.0..
    shape: same
  yolo_box_post:
    operands: boxes0, boxes1, boxes2, image_shape, image_scale
    attributes: i32[] anchors0, i32[] anchors1, i32[] anchors2, i32 class_num, f32 conf_thresh,
      i32 downsample_ratio0, i32 downsample_ratio1, i32 downsample_ratio2, bool clip_bbox,
      f32 scale_x_y, f32 nms_threshold
    results: out, nms_rois_num
    releases: 3.0..
    shape: dims -> [?,6] [?] as float32 int32
  yolo_loss:
    operands: x, gt_box, gt_label, gt_score?
    attributes: i32[] anchors=[], i32[] anchor_mask=[], i32 class_num=1, f32 ignore_thresh=0.7,
      i32 downsample_ratio=32, bool use_label_smooth=true, f32 scale_x_y=1
    results: loss, objectness_mask, gt_match_mask
    shape: yolo_loss as _ _ int32
  yolo_loss_grad:
    forward: yolo_loss
    operands: x, gt_box, gt_label, gt_score?, objectness_mask, gt_match_mask, loss_grad
    shape: gradient
